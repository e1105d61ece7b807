"""Times each reader on a large file against polars or pyreadstat: readers.py BINARY [CASE ...]

Run it with the Python that benches/setup installs.

factorplan's time is all of `factorplan check`: starting, reading, the data checks and the analysis's own checks.
The peer's is its one call to read the file, without starting Python or importing. Memory is the peak of either process.
"""

import argparse
import gzip
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import measure_process

READ_CSV = "polars.read_csv(path)"


class Case(NamedTuple):
    cell_type: str
    row_count: int
    column_count: int
    extension: str
    peer: str


CASES = {
    "ratings": Case("ratings", 1_000_000, 50, "csv", READ_CSV),
    "floats": Case("floats", 300_000, 100, "csv", READ_CSV),
    "words": Case("words", 1_000_000, 20, "csv", READ_CSV),
    "quoted": Case("words", 1_000_000, 20, "quoted.csv", READ_CSV),
    "commas": Case("floats", 300_000, 100, "commas.csv", "polars.read_csv(path, separator=';', decimal_comma=True)"),
    "gzip": Case("ratings", 1_000_000, 50, "csv.gz", READ_CSV),
    "parquet": Case("ratings", 1_000_000, 50, "parquet", "polars.read_parquet(path)"),
    "parquet-floats": Case("floats", 300_000, 100, "parquet", "polars.read_parquet(path)"),
    "xlsx": Case("ratings", 20_000, 50, "xlsx", "polars.read_excel(path)"),
    "sav": Case("ratings", 200_000, 50, "sav", "pyreadstat.read_sav(path)"),
    "zsav": Case("ratings", 200_000, 50, "zsav", "pyreadstat.read_sav(path)"),
    "dta": Case("ratings", 200_000, 50, "dta", "pyreadstat.read_dta(path)"),
}


def write_data(case: Case, path: Path) -> None:
    import polars
    import pyreadstat
    import synthetic

    frame = synthetic.generate_table(case.cell_type, case.row_count, case.column_count, 5, 1)
    match case.extension:
        case "csv":
            frame.write_csv(path)
        case "quoted.csv":
            frame.write_csv(path, quote_style="always")
        case "commas.csv":
            frame.write_csv(path, separator=";", decimal_comma=True)
        case "csv.gz":
            path.write_bytes(gzip.compress(frame.write_csv().encode(), compresslevel=2))
        case "parquet":
            frame.write_parquet(path)
        case "xlsx":
            frame.write_excel(path)
        case "dta":
            frame.cast(polars.Int8).to_pandas().to_stata(path, write_index=False, version=118)
        case extension:
            pyreadstat.write_sav(
                frame.to_pandas(), str(path), compress=extension == "zsav", row_compress=extension == "sav"
            )


def compare_reader(name: str, binary: str, directory: Path, repeat_count: int) -> None:
    case = CASES[name]
    data_path, plan_path = directory / f"{name}.{case.extension}", directory / f"{name}.toml"
    if not data_path.exists():
        subprocess.run([sys.executable, __file__, binary, name, "--write", str(data_path)], check=True)
    kind = "mca" if case.cell_type == "words" else "efa"
    plan_path.write_text(
        f'[data]\npath = "{data_path.name}"\n[[analysis]]\nname = "a"\nkind = "{kind}"\nactive = ["v*"]\n'
    )
    library = case.peer.split(".")[0]
    script = f"import sys, time, {library}\npath = sys.argv[1]\nstart = time.perf_counter()\n{case.peer}\n"
    script += "print(time.perf_counter() - start)"
    commands = [binary, "check", str(plan_path)], [sys.executable, "-c", script, str(data_path)]
    runs = [[measure_process(command) for command in commands] for _ in range(repeat_count)]
    factorplan_seconds, factorplan_megabytes = min((cost.seconds, cost.megabytes) for cost, _ in runs)
    peer_seconds, peer_megabytes = min((float(peer.output), peer.megabytes) for _, peer in runs)
    print(
        f"| {name} | {case.row_count:,} x {case.column_count} "
        f"| {factorplan_seconds:.3f} s, {factorplan_megabytes:.0f} MB "
        f"| {library} {peer_seconds:.3f} s, {peer_megabytes:.0f} MB | {peer_seconds / factorplan_seconds:.1f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--repeats", type=int, default=5, help="the number of runs whose minimum is reported")
    parser.add_argument("--keep", type=Path, help="a directory that keeps the generated files for later runs")
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.write:
        return write_data(CASES[arguments.cases[0]], arguments.write)
    directory = arguments.keep or Path(tempfile.mkdtemp())
    directory.mkdir(exist_ok=True)
    try:
        for name in arguments.cases:
            compare_reader(name, arguments.binary, directory, arguments.repeats)
    finally:
        if not arguments.keep:
            shutil.rmtree(directory)


if __name__ == "__main__":
    main()
