"""How time and memory grow with the rows: growth.py BINARY WORKLOAD TIMES [TIMES ...]

A workload's rows are repeated TIMES times. `mca 100` writes 20 GB to the temporary directory.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from compare import BENCH_DIRECTORY, PYTHON, SAVE_SCORES, WORKLOADS, format_plan
from timing import measure_process


def main(binary: str, name: str, multiples: list[int], directory: Path) -> None:
    workload, seed_path = WORKLOADS[name], directory / "first.csv"
    row_count, column_count = workload.shape
    sizes = [str(number) for number in (row_count, column_count, workload.factor_count, 1)]
    subprocess.run([PYTHON, BENCH_DIRECTORY / "synthetic.py", workload.cell_type, *sizes, seed_path], check=True)
    (directory / "plan.toml").write_text(format_plan(workload, column_count).replace(SAVE_SCORES, ""))
    for multiple in multiples:
        with seed_path.open("rb") as source, (directory / "data.csv").open("wb") as data:
            header = source.readline()
            data.write(header)
            for _ in range(multiple):
                source.seek(len(header))
                shutil.copyfileobj(source, data)
        cost = min(measure_process([binary, "run", directory / "plan.toml"]) for _ in range(2))
        print(f"{name}, {multiple * row_count:,} rows: {cost.seconds:.2f} s, {cost.megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], [int(argument) for argument in sys.argv[3:]], Path(scratch))
