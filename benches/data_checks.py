"""Error rates of the checks for undeclared codes and outliers: python3 data_checks.py BINARY [FILES]

Each scenario draws FILES seeded data files (default 20) at each sample size, and runs `factorplan check` on a PCA of
all their columns. A file counts once: as rejected, as warned of, or as passed. On clean files the first two are false
alarms, and on contaminated ones a pass is a miss. Scenarios that follow FILES on the command line select by prefix.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

Table = list[list[float]]
Generator = Callable[[random.Random, int], Table]

ROW_COUNTS = [50, 300, 2000]
WARNING_CODES = {"possible_missing_code", "outlying_values"}


def draw_latent(rng: random.Random, row_count: int) -> Table:
    """Standard normal columns, 5 to 12 of them, that load 0.4 to 0.8 on one of one or two independent factors."""
    column_count, factor_count = rng.randint(5, 12), rng.randint(1, 2)
    loadings = [rng.uniform(0.4, 0.8) * rng.choice([1, 1, 1, -1]) for _ in range(column_count)]
    rows = []
    for _ in range(row_count):
        factors = [rng.gauss(0, 1) for _ in range(factor_count)]
        rows.append(
            [
                loading * factors[index * factor_count // column_count] + math.sqrt(1 - loading**2) * rng.gauss(0, 1)
                for index, loading in enumerate(loadings)
            ]
        )
    return rows


def make_ratings(scales: list[tuple[int, int]], min_shift: float = -0.5, max_shift: float = 0.5) -> Generator:
    """Ratings on one of `scales`, with uneven thresholds. A positive shift makes the top answers rare."""

    def generate(rng: random.Random, row_count: int) -> Table:
        low, high = rng.choice(scales)
        latent, shift = draw_latent(rng, row_count), rng.uniform(min_shift, max_shift)
        step = rng.uniform(3.0, 4.5) / (high - low + 1)
        shared = [
            shift + step * (index - (high - low - 1) / 2 + rng.uniform(-0.25, 0.25)) for index in range(high - low)
        ]
        offsets = [rng.gauss(0, 0.25) for _ in latent[0]]
        return [
            [low + sum(value + offset > cut for cut in shared) for value, offset in zip(row, offsets, strict=True)]
            for row in latent
        ]

    return generate


def draw_poisson(rng: random.Random, mean: float) -> int:
    if mean > 50:
        return max(0, round(rng.gauss(mean, math.sqrt(mean))))
    count, elapsed = 0, rng.expovariate(1)
    while elapsed < mean:
        count, elapsed = count + 1, elapsed + rng.expovariate(1)
    return count


def make_counts(log_means: tuple[float, float], dispersions: tuple[float, float]) -> Generator:
    """Poisson-lognormal counts, with each column's parameters drawn from the two ranges."""

    def generate(rng: random.Random, row_count: int) -> Table:
        latent = draw_latent(rng, row_count)
        parameters = [(rng.uniform(*log_means), rng.uniform(*dispersions)) for _ in latent[0]]
        return [
            [draw_poisson(rng, math.exp(mean + spread * z)) for z, (mean, spread) in zip(row, parameters, strict=True)]
            for row in latent
        ]

    return generate


def make_measurements(transform: Callable[[random.Random, float], float]) -> Generator:
    return lambda rng, row_count: [[transform(rng, z) for z in row] for row in draw_latent(rng, row_count)]


def add_codes(generator: Generator, codes: list[float], share: float) -> Generator:
    """Replaces `share` of the cells, and at least one, with one of `codes`."""

    def generate(rng: random.Random, row_count: int) -> Table:
        table, code = generator(rng, row_count), rng.choice(codes)
        for _ in range(max(1, round(share * row_count * len(table[0])))):
            rng.choice(table)[rng.randrange(len(table[0]))] = code
        return table

    return generate


def add_outliers(generator: Generator, min_value: float, max_share: float) -> Generator:
    """Replaces from one cell to `max_share` of the first column with log-uniform values from `min_value` up."""

    def generate(rng: random.Random, row_count: int) -> Table:
        table = generator(rng, row_count)
        for row in rng.sample(table, rng.randint(1, max(1, round(max_share * row_count)))):
            row[0] = round(min_value * 10 ** rng.uniform(0, 5))
        return table

    return generate


FROM_ONE = [(1, 4), (1, 5), (1, 6), (1, 7)]
FROM_ZERO = [(0, 3), (0, 4), (0, 6), (0, 10)]
AGES = make_measurements(lambda _, z: min(95, 17 + round(math.exp(2.9 + 0.55 * z))))
INCOMES = make_measurements(lambda _, z: round(math.exp(10.3 + 0.9 * z), -2))
REACTION_TIMES = make_measurements(lambda rng, z: round(450 + 60 * z + rng.expovariate(1 / 180)))
SPECIES = make_counts((-2.0, 2.0), (0.8, 1.8))
CLEAN: dict[str, Generator] = {
    "Ratings from 1": make_ratings([*FROM_ONE, (1, 9), (1, 10)]),
    "Ratings from 0, or bipolar": make_ratings([*FROM_ZERO, (-2, 2), (-3, 3)]),
    "Ratings with a rare top answer": make_ratings([*FROM_ONE, *FROM_ZERO, (1, 9)], 0.8, 1.8),
    "Ratings with a rare 0": make_ratings(FROM_ZERO, -1.8, -0.8),
    "Small counts": make_counts((-1.0, 1.2), (0.0, 0.6)),
    "Species counts": SPECIES,
    "Normal measurements": make_measurements(lambda _, z: round(100 + 15 * z, 1)),
    "Ages": AGES,
    "Incomes": INCOMES,
    "Reaction times": REACTION_TIMES,
}
CONTAMINATED: dict[str, Generator] = {
    "99 or -9 in 0.5% of ratings": add_codes(make_ratings([*FROM_ONE, *FROM_ZERO]), [99, -9], 0.005),
    "8 or 9 in 1% of ratings up to 4, 5 or 6": add_codes(make_ratings([(1, 4), (1, 5), (0, 4), (1, 6)]), [8, 9], 0.01),
    "9 in 1% of ratings with a rare top answer": add_codes(make_ratings([(1, 5), (0, 3)], 0.8, 1.8), [9], 0.01),
    "-1 in 1% of ratings from 1": add_codes(make_ratings(FROM_ONE), [-1], 0.01),
    "-1 in 1% of ratings from 0": add_codes(make_ratings(FROM_ZERO), [-1], 0.01),
    "0 in 1% of ratings from 1": add_codes(make_ratings(FROM_ONE), [0], 0.01),
    "0 in 5% of ratings from 1": add_codes(make_ratings(FROM_ONE), [0], 0.05),
    "6 in 2% of ratings from 1 to 5": add_codes(make_ratings([(1, 5)]), [6], 0.02),
    "One 22, 44 or 111 among ratings": add_codes(make_ratings(FROM_ONE), [22, 44, 111], 0),
    "999 or -99 in 1% of ages": add_codes(AGES, [999, -99], 0.01),
    "Ages of 300 or more, in up to 10%": add_outliers(AGES, 300, 0.1),
    "Reaction times of 20 s or more, in up to 5%": add_outliers(REACTION_TIMES, 20_000, 0.05),
    "Incomes of 100 million or more, in up to 2%": add_outliers(INCOMES, 1e8, 0.02),
}


def check_table(binary: str, table: Table, directory: Path) -> str:
    """Returns `rejected`, `warned` or `passed`."""
    header = ",".join(f"v{index + 1}" for index in range(len(table[0])))
    lines = [",".join(f"{value:.15g}" for value in row) for row in table]
    (directory / "data.csv").write_text("\n".join([header, *lines]) + "\n")
    plan = directory / "plan.toml"
    plan.write_text('[data]\npath = "data.csv"\n[[analysis]]\nname = "a"\nkind = "pca"\nactive = ["*"]\nfactors = 1\n')
    command = [binary, "check", str(plan), "--message-format", "json"]
    output = subprocess.run(command, capture_output=True, text=True, check=False)
    messages = [json.loads(line) for line in output.stderr.splitlines()]
    if any(message["code"] in ("undeclared_code", "summary_row") for message in messages):
        return "rejected"
    return "warned" if any(message["code"] in WARNING_CODES for message in messages) else "passed"


def main() -> None:
    binary, file_count = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 20
    prefixes = tuple(sys.argv[3:]) or ("",)
    with tempfile.TemporaryDirectory() as directory:
        for title, scenarios in [("Clean data", CLEAN), ("Contaminated data", CONTAMINATED)]:
            print(f"\n| {title} | " + " | ".join(f"{row_count:,} rows" for row_count in ROW_COUNTS) + " |")
            print("|---" * (len(ROW_COUNTS) + 1) + "|")
            totals: Counter[str] = Counter()
            for name, generator in scenarios.items():
                if not name.startswith(prefixes):
                    continue
                cells = []
                for row_count in ROW_COUNTS:
                    tables = (generator(random.Random(f"{name} {row_count} {i}"), row_count) for i in range(file_count))
                    outcomes = Counter(check_table(binary, table, Path(directory)) for table in tables)
                    totals.update(outcomes)
                    cells.append(f"{outcomes['rejected']} / {outcomes['warned']} / {outcomes['passed']}")
                print(f"| {name} | " + " | ".join(cells) + " |", flush=True)
            print(f"\nRejected / warned / passed: {totals['rejected']} / {totals['warned']} / {totals['passed']}")


if __name__ == "__main__":
    main()
