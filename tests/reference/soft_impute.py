"""Writes soft_impute.json: the held-out RMSE of softImpute at its best setting, on the real screens in ../shared."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd

SHARED = Path(__file__).resolve().parents[3] / "shared"
soft_impute = runpy.run_path(str(SHARED / "baseline/numpy_baseline.py"))["soft_impute"]


def eighth(text: str) -> int:
    """A number from 0 to 7 by FNV-1a, as in tests/screens/completion.rs, so that both hide the same cells."""
    state = 0xCBF29CE484222325
    for byte in text.encode():
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return state * 0x9E3779B97F4A7C15 % 2**64 >> 61


def best_error(screen: pd.DataFrame, blocks: bool) -> float:
    def hides(sample: str, drug: str) -> bool:
        return eighth(sample) == eighth(drug) if blocks else eighth(f"{sample}|{drug}") == 0

    measured = screen.to_numpy()
    hidden = np.array([[hides(str(sample), drug) for drug in screen.columns] for sample in screen.index])
    training = np.where(hidden, np.nan, measured)
    kept = ~np.isnan(training).all(1)
    scored = (hidden & ~np.isnan(measured))[kept]
    errors = [
        float(np.sqrt(np.mean((soft_impute(training[kept], shrink) - measured[kept])[scored] ** 2)))
        for shrink in (1, 2, 3, 4, 5, 7, 9, 12, 15, 19, 24)
    ]
    assert 0 < np.argmin(errors) < len(errors) - 1, "the best setting lies outside those tried"
    return min(errors)


data = SHARED / "data"
ccle = pd.read_csv(data / "ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv")
screens = {
    "cgp": pd.read_csv(data / "cgp/ln_ic50.csv.gz", index_col=0),
    "ctrp": pd.read_csv(data / "ctrp/auc.csv.gz", index_col=0),
    "ccle": ccle.pivot(index="CCLE Cell Line Name", columns="Compound", values="ActArea"),
}
expected = {
    name: {"cells": best_error(screen, False), "blocks": best_error(screen, True)} for name, screen in screens.items()
}
Path(__file__).with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n")
