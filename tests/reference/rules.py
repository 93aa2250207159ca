"""Writes rules.json: Fisher p-values in exact arithmetic, Wilson intervals, and a pairwise scan by SciPy."""

import json
from fractions import Fraction
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control, fisher_exact
from statsmodels.stats.proportion import proportion_confint

Case = dict[str, Any]


def exact_fisher(a: int, b: int, c: int, d: int) -> float:
    weights = [comb(a + b, k) * comb(c + d, a + c - k) for k in range(min(a + b, a + c) + 1)]
    # R and SciPy count tables within one part in ten million as equally likely.
    no_likelier = sum(weight for weight in weights if weight * 10**7 <= weights[a] * (10**7 + 1))
    return float(Fraction(no_likelier, sum(weights)))


def fisher_cases(random: np.random.Generator) -> list[Case]:
    tables = [[0, 0, 0, 0], [0, 5, 0, 7], [3, 3, 3, 3], [5, 0, 0, 5], [1, 9, 11, 3], [2, 1, 1, 1], [1, 0, 0, 9999]]
    tables += [[500, 0, 0, 500], [0, 495, 495, 0], [560, 14, 11, 590], [2600, 1400, 1400, 2600], [229, 1, 14, 35]]
    tables += [random.integers(0, size, 4).tolist() for size in (4, 12, 60, 400) for _ in range(20)]
    return [{"cells": cells, "p": exact_fisher(*cells)} for cells in tables]


def wilson_cases() -> list[Case]:
    counts = [(0, 10), (10, 0), (26, 15), (288, 87), (1, 1)]
    return [{"counts": pair, "interval": proportion_confint(pair[0], sum(pair), method="wilson")} for pair in counts]


def pairwise_case(random: np.random.Generator) -> Case:
    """Two drugs and eight genes, with gaps in both. High expression is 1 sd above the mean, and low 1 sd below."""
    expression = random.normal(size=(8, 60)).round(2)
    response = (expression[:2] * [[4.0], [-4.0]] + random.normal(size=(2, 60))).round(2)
    expression[2, :9] = expression[0, 50:54] = response[1, 20:26] = np.nan

    def z(values: Any) -> Any:
        return (values - np.nanmean(values)) / np.nanstd(values, ddof=1)

    tests: list[Case] = []
    for drug, measured in enumerate(response):
        for gene, values in enumerate(expression):
            known = ~np.isnan(measured + values)
            responds = (z(measured) >= 1)[known]
            for level, carries in (("high", (z(values) >= 1)[known]), ("low", (z(values) <= -1)[known])):
                cells = [int(np.sum(one & other)) for one in (carries, ~carries) for other in (responds, ~responds)]
                p = fisher_exact([cells[:2], cells[2:]]).pvalue
                tests.append({"drug": f"D{drug}", "feature": f"G{gene} {level}", "cells": cells, "p": p})
    for test, q in zip(tests, false_discovery_control([test["p"] for test in tests]), strict=True):
        test["q"] = q
    blanked = [
        [[None if np.isnan(value) else value for value in row] for row in matrix.tolist()]
        for matrix in (response, expression)
    ]
    return {"response": blanked[0], "expression": blanked[1], "tests": tests}


def main() -> None:
    random = np.random.default_rng(2013)
    cases = {"fisher": fisher_cases(random), "wilson": wilson_cases(), "pairwise": pairwise_case(random)}
    Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
