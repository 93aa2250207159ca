"""Writes core.json: a small random screen, and what SciPy and statsmodels make of it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy import stats

Array = NDArray[np.float64]
SAMPLES, DRUGS, COMPONENTS, NEAREST = 70, 14, 3, 2

random = np.random.default_rng(11)
tissue = random.integers(0, 4, SAMPLES)
mutations = (random.random((SAMPLES, 4)) < [0.1, 0.2, 0.3, 0.6]).astype(float)
mutations[:6, 1] = np.nan
# Multiples of 1/64 are exact as f32, in which features are kept.
expression = np.round(random.normal(8, 2, (SAMPLES, 3)) * 64) / 64
expression[60:64, 2] = np.nan
general = random.normal(size=(SAMPLES, 1)) + 0.4 * tissue[:, None]
response = general * random.uniform(0.5, 1.5, DRUGS) + 0.6 * random.standard_t(4, (SAMPLES, DRUGS))
response[:, 0] -= 3 * mutations[:, 2]
response[:, 1] += 0.6 * expression[:, 0]
response = np.round(response, 4)


def scores(matrix: Array, count: int) -> Array:
    left, singular, _ = np.linalg.svd(matrix - matrix.mean(0), full_matrices=False)
    return np.asarray(left[:, :count] * singular[:count])


def glds(drug: int) -> Array:
    by_closeness = np.argsort(-np.abs(stats.spearmanr(response).statistic[drug]))
    return scores(response[:, by_closeness[1 + NEAREST :]], COMPONENTS)


def test(y: Array, x: Array, covariates: Array) -> dict[str, Any]:
    known = ~np.isnan(x)
    y, null, full = y[known], covariates[known], np.c_[x[known], covariates[known]]
    fit = sm.OLS(y, full).fit()
    normal_scores = stats.norm.ppf((stats.rankdata(sm.OLS(y, null).fit().resid) - 0.5) / len(y))
    return {
        "effect": fit.params[0],
        "p_paper": fit.pvalues[0],
        "p": sm.OLS(normal_scores, full).fit().pvalues[0],
        "interval": list(fit.get_robustcov_results("HC3").conf_int()[0]),
    }


def family(name: str, features: Array) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for drug in range(DRUGS):
        one, tissues = np.ones((SAMPLES, 1)), np.eye(4)[tissue]
        models = {"raw": one, "glds": np.c_[one, glds(drug)], "tissue": tissues, "both": np.c_[tissues, glds(drug)]}
        for index, x in enumerate(features.T):
            fits = {model: test(response[:, drug], x, covariates) for model, covariates in models.items()}
            rows.append({"drug": f"D{drug}", "feature": f"{name}{index}", **fits})
    for model in rows[0].keys() - {"drug", "feature"}:
        for row, q in zip(rows, stats.false_discovery_control([row[model]["p"] for row in rows]), strict=True):
            row[model]["q"] = q
    return rows


def columns(matrix: Array) -> list[list[float | None]]:
    return [[None if np.isnan(value) else value for value in column] for column in matrix.T]


p_values = np.round(random.random(40) ** 3, 3) + 1e-4
expected = {
    "response": columns(response),
    "mutations": columns(mutations),
    "expression": columns(expression),
    "tissue": tissue.tolist(),
    "associations": family("M", mutations) + family("E", expression),
    "scores": columns(scores(response, 5)),
    "spearman": columns(stats.spearmanr(np.round(response)).statistic),
    "t_tests": [
        [freedom, t, 2 * stats.t.sf(t, freedom)]
        for freedom in (1, 3, 12, 45, 200, 650, 20_000)
        for t in (0.01, 0.7, 2.0, 4.5, 9.0, 17.0, 33.0)
    ],
    "fdr": [p_values.tolist(), stats.false_discovery_control(p_values).tolist()],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
