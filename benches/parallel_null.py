"""Compares the thresholds of parallel analysis from normal data with those from the full permutation.

Usage: python3 benches/parallel_null.py BINARY [REPLICATES]
Each line gives what `auto` chose, and the first three thresholds' excess over 1 as a ratio of normal to permutation.
"""

import bisect
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

RATINGS, BINARY, RARE, CONTINUOUS = (-1.1, -0.4, 0.4, 1.2), (0.5,), (1.64,), ()
POLYCHORIC, PAIRWISE, FIML = 'correlation = "polychoric"', 'missing = "pairwise"', 'missing = "fiml"'


class Case(NamedTuple):
    name: str
    row_count: int
    item_count: int
    keys: str
    # Items cycle through these thresholds and missing rates.
    thresholds: tuple[tuple[float, ...], ...] = (RATINGS,)
    missing_rates: tuple[float, ...] = (0,)
    log_weight_sd: float = 0


CASES = [
    Case("polychoric", 500, 15, POLYCHORIC),
    Case("polychoric, small sample", 60, 15, POLYCHORIC),
    Case("tetrachoric", 150, 15, POLYCHORIC, (BINARY,)),
    Case("tetrachoric, 5% endorse", 400, 15, POLYCHORIC, (RARE,)),
    Case("tetrachoric, 5% endorse", 4000, 15, POLYCHORIC, (RARE,)),
    Case("mixed", 1000, 15, 'correlation = "mixed"', (RATINGS, BINARY, CONTINUOUS)),
    Case("pairwise Spearman", 1000, 25, f'correlation = "spearman"\n{PAIRWISE}', missing_rates=(0.1,)),
    Case("pairwise, uneven n", 1500, 20, PAIRWISE, missing_rates=(0, 0, 0, 0.75)),
    Case("pairwise polychoric", 800, 15, f"{POLYCHORIC}\n{PAIRWISE}", missing_rates=(0, 0.5)),
    Case("FIML", 250, 15, FIML, missing_rates=(0.1,)),
    Case("FIML, small sample", 100, 12, FIML, missing_rates=(0.2,)),
    Case("weighted", 3000, 30, "", log_weight_sd=1),
    Case("weighted polychoric", 1000, 15, POLYCHORIC, log_weight_sd=0.7),
]


def write_data(case: Case, path: Path) -> None:
    generator = random.Random(1)
    lines = [",".join([*(f"v{item}" for item in range(case.item_count)), "w"])]
    for _ in range(case.row_count):
        cells = []
        for item in range(case.item_count):
            value, thresholds = generator.gauss(0, 1), case.thresholds[item % len(case.thresholds)]
            is_missing = generator.random() < case.missing_rates[item % len(case.missing_rates)]
            cells.append("" if is_missing else str(bisect.bisect(thresholds, value) if thresholds else round(value, 3)))
        lines.append(",".join([*cells, f"{generator.lognormvariate(0, case.log_weight_sd):.3f}"]))
    path.write_text("\n".join(lines) + "\n")


def run_analysis(binary: str, case: Case, directory: Path, random_data: str, replicates: int) -> dict[str, Any]:
    weight = 'weight = "w"' if case.log_weight_sd else ""
    rule = f'{{ rule = "parallel", random_data = "{random_data}", replicates = {replicates} }}'
    analysis = f'name = "a"\nkind = "efa"\nactive = ["v*"]\nsmooth = true\nfactors = {rule}\n{case.keys}'
    plan = directory / "plan.toml"
    plan.write_text(f'[data]\npath = "data.csv"\n{weight}\n[[analysis]]\n{analysis}\n[report]\nformats = []\n')
    subprocess.run([binary, "run", plan, "--out", directory / "out"], check=True, capture_output=True)
    return dict(json.loads((directory / "out/results.json").read_text())["analyses"]["a"])


def get_excesses(analysis: dict[str, Any]) -> list[float]:
    table = analysis["tables"]["eigenvalues"]
    return [row[table["columns"].index("parallel_threshold")] - 1 for row in table["values"][:3]]


def main() -> None:
    binary, replicates = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    for case in CASES:
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            write_data(case, directory / "data.csv")
            is_permuted = run_analysis(binary, case, directory, "auto", 10)["statistics"]["parallel_permuted"]
            normal = get_excesses(run_analysis(binary, case, directory, "normal", replicates))
            permuted = get_excesses(run_analysis(binary, case, directory, "permutation", replicates))
        ratios = " ".join(f"{actual / expected:.3f}" for actual, expected in zip(normal, permuted, strict=True))
        choice = "permutation" if is_permuted else "normal"
        print(f"{case.name}, {case.row_count} x {case.item_count}: auto is {choice}; {ratios}", flush=True)


if __name__ == "__main__":
    main()
