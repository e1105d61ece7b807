"""How often the bootstrap's 95% intervals cover the true values: python3 bootstrap_coverage.py BINARY [SAMPLES]

Each scenario draws seeded samples from a population with perfect simple structure. Oblimin recovers such a structure
exactly, so the population's own loadings and factor correlations are the values that the intervals should cover.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

FACTORS = ["A", "B", "C"]
LOADINGS = [0.8, 0.7, 0.6, 0.5]
FACTOR_CORRELATION = 0.3
THRESHOLDS = [-1.2, -0.4, 0.3, 1.1]
REPLICATES = 500
ITEMS = [(f"{factor}{number}", factor, loading) for factor in FACTORS for number, loading in enumerate(LOADINGS)]


class Scenario(NamedTuple):
    row_count: int
    method: str
    correlation: str


SCENARIOS = [Scenario(300, "ml", "pearson"), Scenario(1000, "minres", "pearson"), Scenario(500, "minres", "polychoric")]


def draw_row(rng: random.Random, is_ordinal: bool) -> str:
    shared = math.sqrt(FACTOR_CORRELATION) * rng.gauss(0, 1)
    scores = {factor: shared + math.sqrt(1 - FACTOR_CORRELATION) * rng.gauss(0, 1) for factor in FACTORS}
    values = [loading * scores[factor] + math.sqrt(1 - loading**2) * rng.gauss(0, 1) for _, factor, loading in ITEMS]
    return ",".join(
        str(sum(value > threshold for threshold in THRESHOLDS)) if is_ordinal else f"{value:.6f}" for value in values
    )


def run_analysis(binary: str, scenario: Scenario, seed: int, directory: Path) -> dict[str, Any]:
    rng = random.Random(seed)
    rows = [draw_row(rng, scenario.correlation == "polychoric") for _ in range(scenario.row_count)]
    (directory / "data.csv").write_text("\n".join([",".join(name for name, _, _ in ITEMS), *rows]) + "\n")
    names = ", ".join(f'{factor} = ["{factor}0", "{factor}1"]' for factor in FACTORS)
    (directory / "plan.toml").write_text(
        f'seed = {seed}\n[data]\npath = "data.csv"\n[report]\nformats = []\n'
        f'[[analysis]]\nname = "a"\nkind = "efa"\nactive = ["*"]\nfactors = {len(FACTORS)}\nnames = {{ {names} }}\n'
        f'method = "{scenario.method}"\ncorrelation = "{scenario.correlation}"\nbootstrap = {REPLICATES}\n'
    )
    subprocess.run(
        [binary, "run", directory / "plan.toml", "--out", directory / "out"], check=True, capture_output=True
    )
    tables: dict[str, Any] = json.loads((directory / "out/results.json").read_text())["analyses"]["a"]["tables"]
    return tables


def is_covered(tables: dict[str, Any], table: str, row: str, column: str, true_value: float) -> bool:
    lower, upper = (
        bound["values"][bound["rows"].index(row)][bound["columns"].index(column)]
        for bound in (tables[f"{table}_lower"], tables[f"{table}_upper"])
    )
    return bool(lower <= true_value <= upper)


def measure_coverage(binary: str, scenario: Scenario, sample_count: int) -> dict[str, float]:
    hits: dict[str, list[bool]] = {"main loadings": [], "zero loadings": [], "factor correlations": []}
    with tempfile.TemporaryDirectory() as directory:
        for seed in range(sample_count):
            tables = run_analysis(binary, scenario, seed, Path(directory))
            for item, primary_factor, loading in ITEMS:
                for factor in FACTORS:
                    category, true_value = (
                        ("main loadings", loading) if factor == primary_factor else ("zero loadings", 0.0)
                    )
                    hits[category].append(is_covered(tables, "pattern", item, factor, true_value))
            for first, second in zip(FACTORS, FACTORS[1:] + FACTORS[:1], strict=True):
                hit = is_covered(tables, "factor_correlations", first, second, FACTOR_CORRELATION)
                hits["factor correlations"].append(hit)
    return {category: 100 * sum(outcomes) / len(outcomes) for category, outcomes in hits.items()}


def main() -> int:
    binary, sample_count = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 400
    is_nominal = True
    for scenario in SCENARIOS:
        percentages = measure_coverage(binary, scenario, sample_count)
        summary = ", ".join(f"{category} {percent:.1f}%" for category, percent in percentages.items())
        print(f"n = {scenario.row_count}, {scenario.method}, {scenario.correlation}: {summary}", flush=True)
        is_nominal &= all(92 <= percent <= 97 for percent in percentages.values())
    return 0 if is_nominal else 1


if __name__ == "__main__":
    sys.exit(main())
