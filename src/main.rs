#[global_allocator]
static ALLOCATOR: factorplan::cli::ReportingAllocator = factorplan::cli::ReportingAllocator;

fn main() -> std::process::ExitCode {
    factorplan::cli::main()
}
