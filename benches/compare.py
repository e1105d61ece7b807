"""Times factorplan against the fastest alternative for each workload. Run benches/setup first.

Both sides are whole processes, from start to exit, and run alternately. The status is 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from timing import measure_process

BENCH_DIRECTORY = Path(__file__).resolve().parent
PYTHON = os.environ.get("PEER_PYTHON", str(BENCH_DIRECTORY.parent / "target/peers/python/bin/python"))
RSCRIPT = os.environ.get("PEER_RSCRIPT", str(BENCH_DIRECTORY.parent / "target/peers/r/bin/Rscript"))


class Workload(NamedTuple):
    cell_type: str
    shape: tuple[int, int]
    factor_count: int
    peer: str
    target_speedup: float
    kind: str
    # K stands for the number of factors.
    keys: str


SAVE_SCORES = "\nsave_scores = true"
SURVEY = 'factors = { rule = "parallel", replicates = 1000, random_data = "permutation" }\nrotation = "promax"'
GEOMIN = 'factors = K\nmethod = "ml"\nrotation = { name = "geomin", starts = 10 }'
CLUSTERS = 'factors = K\n[[analysis]]\nname = "groups"\nkind = "cluster"\nfrom = "fit"'
MEDIATION = 'regressions = { f1 = ["f0"], f2 = ["f0", "f1"], f3 = ["f0", "f1", "f2"] }\nbootstrap = 1000'
WORKLOADS = {
    "survey": Workload("ratings", (2500, 25), 5, "numpy", 10, "efa", SURVEY + '\nmethod = "ml"' + SAVE_SCORES),
    "tall": Workload("ratings", (1_000_000, 50), 5, "numpy", 4, "efa", "factors = K"),
    "pca": Workload("floats", (300_000, 100), 5, "numpy", 2, "pca", "factors = K" + SAVE_SCORES),
    "mca": Workload("words", (1_000_000, 20), 5, "numpy", 3, "mca", "dimensions = K" + SAVE_SCORES),
    "ca": Workload("counts", (3000, 2000), 5, "prince", 5, "ca", "dimensions = K"),
    "wide": Workload("floats", (5000, 500), 20, "factanal", 5, "efa", GEOMIN),
    "ordinal": Workload("ratings", (5000, 100), 10, "lavaan", 50, "efa", 'factors = K\ncorrelation = "polychoric"'),
    "bootstrap": Workload("ratings", (2500, 25), 5, "psych", 25, "efa", 'factors = K\nmethod = "ml"\nbootstrap = 500'),
    "cfa": Workload("ratings", (3000, 40), 5, "lavaan", 10, "cfa", 'method = "wlsmv"'),
    "fiml": Workload("gaps", (2000, 30), 5, "lavaan", 2, "cfa", 'missing = "fiml"'),
    "invariance": Workload("grouped", (12_000, 20), 4, "lavaan", 100, "cfa", 'method = "wlsmv"\ngroup = "group"'),
    "mediation": Workload("floats", (1000, 16), 4, "lavaan", 50, "cfa", MEDIATION),
    "defaults": Workload("gaps", (5000, 40), 5, "psych", 2, "efa", ""),
    "clusters": Workload("floats", (50_000, 20), 5, "FactoMineR", 2, "pca", CLUSTERS),
}


def format_plan(workload: Workload, column_count: int) -> str:
    lines = ["[data]", 'path = "data.csv"', 'layout = "table"' if workload.kind == "ca" else ""]
    lines += ["[[analysis]]", 'name = "fit"', f'kind = "{workload.kind}"']
    if workload.kind == "cfa":
        for factor in range(workload.factor_count):
            items = [f"v{column + 1}" for column in range(factor, column_count, workload.factor_count)]
            lines.append(f"factors.f{factor} = {json.dumps(items)}")
    elif workload.kind != "ca":
        lines.append('active = ["v*"]')
    return "\n".join([*lines, workload.keys.replace("K", str(workload.factor_count))])


def compare_workload(name: str, options: argparse.Namespace, directory: Path) -> bool:
    workload, data_path = WORKLOADS[name], directory / "data.csv"
    row_count, column_count = round(options.rows * workload.shape[0]), round(options.columns * workload.shape[1])
    sizes = [str(number) for number in (row_count, column_count, workload.factor_count, options.seed)]
    subprocess.run([PYTHON, BENCH_DIRECTORY / "synthetic.py", workload.cell_type, *sizes, data_path], check=True)
    (directory / "plan.toml").write_text(format_plan(workload, column_count))
    script: list[str | Path]
    script = (
        [PYTHON, BENCH_DIRECTORY / "peers.py"]
        if workload.peer in ("numpy", "prince")
        else [RSCRIPT, BENCH_DIRECTORY / "peers.R"]
    )
    factorplan_command = [options.binary, "run", directory / "plan.toml"]
    peer_command = [*script, name, data_path, str(workload.factor_count), directory / "scores.csv"]
    runs = [(measure_process(factorplan_command), measure_process(peer_command)) for _ in range(options.repeats)]
    factorplan_costs, peer_costs = zip(*runs, strict=True)
    seconds = [median(cost.seconds for cost in costs) for costs in (factorplan_costs, peer_costs)]
    megabytes = [median(cost.megabytes for cost in costs) for costs in (factorplan_costs, peer_costs)]
    speedup, memory_ratio = seconds[1] / seconds[0], megabytes[0] / megabytes[1]
    cells = [
        f"`{name}`",
        f"{row_count:,} x {column_count:,}",
        f"{seconds[0]:.2f} s, {megabytes[0]:.0f} MB",
        workload.peer,
    ]
    print(
        "|",
        " | ".join([*cells, f"{speedup:.1f}", str(workload.target_speedup), f"{memory_ratio:.2f}"]),
        "|",
        flush=True,
    )
    return bool(speedup >= workload.target_speedup and memory_ratio <= 0.5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--rows", type=float, default=1, help="multiplies the number of rows")
    parser.add_argument("--columns", type=float, default=1, help="multiplies the number of columns")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3, help="the number of runs whose median is reported")
    options, missed_count = parser.parse_args(), 0
    print("| Workload | Size | factorplan | Peer | Times as fast | Target | Share of its memory |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for name in options.workloads:
        with tempfile.TemporaryDirectory() as directory:
            missed_count += not compare_workload(name, options, Path(directory))
    return min(missed_count, 1)


if __name__ == "__main__":
    sys.exit(main())
