"""Writes seeded data with a known structure: synthetic.py CELLS ROWS COLUMNS FACTORS SEED FILE.csv"""

import sys

import numpy
import polars
from numpy.typing import NDArray

WORDS = ["not at all", "a little", "somewhat", "quite a lot", "very much", "completely", "cannot say"]


def generate_table(cell_type: str, row_count: int, column_count: int, factor_count: int, seed: int) -> polars.DataFrame:
    """Column j belongs to factor j modulo `factor_count`.

    `cell_type` is ratings, gaps, floats, words, counts, or grouped: ratings with a last column of ten groups.
    """
    rng = numpy.random.default_rng(seed)
    traits = 0.55 * rng.standard_normal((row_count, 1)) + 0.835 * rng.standard_normal((row_count, factor_count))

    def generate_column(index: int) -> polars.Series:
        loading = rng.uniform(0.45, 0.8)
        signal = loading * traits[:, index % factor_count]
        if cell_type == "counts":
            return polars.Series(rng.poisson(numpy.exp(rng.normal(0.5, 0.5) + 0.5 * signal)))
        latent = signal + numpy.sqrt(1 - loading**2) * rng.standard_normal(row_count)
        if cell_type == "floats":
            return polars.Series(numpy.round(50 + rng.uniform(1, 20) * latent, 4))
        if cell_type == "words":
            return polars.Series(WORDS).gather(discretize(latent, 3 + index % 5))
        ratings = polars.Series(discretize(latent, 5) + 1)
        return (
            ratings.scatter(numpy.flatnonzero(rng.random(row_count) < 0.03), None) if cell_type == "gaps" else ratings
        )

    def discretize(latent: NDArray[numpy.float64], level_count: int) -> NDArray[numpy.intp]:
        return numpy.digitize(latent + rng.uniform(-0.5, 0.5), numpy.linspace(-1.3, 1.3, level_count - 1))

    labels: dict[str, object] = {"label": [f"r{row}" for row in range(row_count)]} if cell_type == "counts" else {}
    table = polars.DataFrame(labels | {f"v{index + 1}": generate_column(index) for index in range(column_count)})
    return table.with_columns(group=rng.integers(1, 11, row_count)) if cell_type == "grouped" else table


if __name__ == "__main__":
    generate_table(sys.argv[1], *(int(number) for number in sys.argv[2:6])).write_csv(sys.argv[6])
