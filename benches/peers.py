"""Optimised Python versions of the workloads, with no checks or report: peers.py WORKLOAD DATA.csv FACTORS SCORES.csv

Each workload imports only what it needs, since its time includes the imports.
"""

import sys
from typing import TypeAlias

import numpy
import polars
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[numpy.float64]


def compute_leading_eigenvectors(matrix: Matrix, count: int) -> Matrix:
    vectors: Matrix = numpy.linalg.eigh(matrix)[1][:, ::-1][:, :count]
    return vectors


def compute_component_weights(observations: Matrix, count: int) -> Matrix:
    """Centres `observations` in place, and returns the score weights of the correlation matrix's components."""
    observations -= observations.mean(axis=0)
    products = observations.T @ observations
    norms = numpy.sqrt(numpy.diag(products))
    weights: Matrix = compute_leading_eigenvectors(products / norms / norms[:, None], count) / norms[:, None]
    return weights * len(observations) ** 0.5


def run_survey(path: str, factor_count: int) -> Matrix:
    from factor_analyzer import FactorAnalyzer

    observations = polars.read_csv(path).to_numpy().astype(float)
    items, rng = (
        ((observations - observations.mean(axis=0)) / observations.std(axis=0)).T.copy(),
        numpy.random.default_rng(0),
    )
    for _ in range(1000):
        rng.permuted(items, axis=1, out=items)
        numpy.linalg.eigvalsh(items @ items.T)
    scores: Matrix = FactorAnalyzer(factor_count, method="ml", rotation="promax").fit_transform(observations)
    return scores


def run_tall(path: str, factor_count: int) -> None:
    compute_component_weights(polars.read_csv(path).to_numpy().astype(float), factor_count)


def run_pca(path: str, factor_count: int) -> Matrix:
    observations = polars.read_csv(path).to_numpy(writable=True)
    scores: Matrix = observations @ compute_component_weights(observations, factor_count)
    return scores


def run_mca(path: str, factor_count: int) -> Matrix:
    frame = polars.read_csv(path)
    indicators = frame.to_dummies().to_numpy()
    blocks = numpy.array_split(indicators, 1 + len(indicators) // 20_000)
    burt = sum((values.T @ values).astype(float) for values in (block.astype(numpy.float32) for block in blocks))
    proportions = numpy.diag(burt) / len(frame)
    roots = numpy.sqrt(proportions)
    residuals = (burt / len(frame) - numpy.outer(proportions, proportions)) / numpy.outer(roots, roots)
    weights = compute_leading_eigenvectors(residuals, factor_count) / roots[:, None] / frame.width**0.5
    return numpy.concatenate([block @ weights for block in blocks])


def run_ca(path: str, factor_count: int) -> None:
    import pandas
    import prince

    counts = pandas.read_csv(path, engine="pyarrow", index_col="label")
    fitted = prince.CA(n_components=factor_count).fit(counts)
    fitted.row_coordinates(counts)
    fitted.column_coordinates(counts)


if __name__ == "__main__":
    result = globals()[f"run_{sys.argv[1]}"](sys.argv[2], int(sys.argv[3]))
    if result is not None:
        polars.DataFrame(result).write_csv(sys.argv[4], float_precision=6)
