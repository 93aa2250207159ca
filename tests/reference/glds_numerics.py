"""Writes glds_numerics.json: simulated inputs, with the answers of R, glmnet and GSEApy (which needs joblib here)."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gseapy
import numpy as np
import pandas as pd
from gseapy.algorithm import gsea_significance
from numpy.typing import NDArray

Array = NDArray[np.float64]
Case = dict[str, Any]


def run_r(code: str, **inputs: Array) -> list[Any]:
    """Runs R with each input as a matrix, and returns each vector that it passes to `give`."""
    with tempfile.TemporaryDirectory() as folder:
        lines = ['suppressMessages(library(glmnet)); give <- function(v) writeLines(toString(sprintf("%.17g", v)))']
        for name, values in inputs.items():
            np.savetxt(f"{folder}/{name}", values)
            lines.append(f'{name} <- unname(as.matrix(read.table("{folder}/{name}")))')
        Path(folder, "script.R").write_text("\n".join([*lines, code]))
        output = subprocess.run(["Rscript", f"{folder}/script.R"], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [[float(word) for word in line.split(",")] for line in output.splitlines()]


def columns(matrix: Array) -> list[list[float | None]]:
    return [[None if np.isnan(value) else value for value in column] for column in matrix.T.tolist()]


def elastic_net(random: np.random.Generator, rows: int, predictors: int, alpha: float, unpenalised: int) -> Case:
    x = random.normal(size=(rows, predictors)) + random.normal(size=(rows, 1))
    x = x * random.uniform(0.2, 5, predictors) + random.normal(size=predictors)
    x[:, -5:] = random.random((rows, 5)) < 0.25
    y = 3 + x[:, :6] @ random.normal(size=6) / 2 + 3 * x[:, -1] + 2 * random.normal(size=rows)
    data, folds = np.c_[x, y].round(3), np.arange(rows) % 5
    # glmnet scales the penalty factors to average 1, so its lambda differs from ours by their mean.
    lambdas, explained, errors, *fits = run_r(
        f"""
        x <- data[, -ncol(data)]; y <- data[, ncol(data)]
        factors <- as.numeric(seq_len(ncol(x)) > {unpenalised})
        fit <- glmnet(x, y, alpha = {alpha}, penalty.factor = factors, thresh = 1e-24, maxit = 1e8)
        cv <- cv.glmnet(x, y, alpha = {alpha}, penalty.factor = factors, thresh = 1e-24, maxit = 1e8,
                        lambda = fit$lambda, foldid = folds[, 1] + 1)
        give(fit$lambda / mean(factors)); give(fit$dev.ratio); give(cv$cvm)
        for (step in seq(1, length(fit$lambda), 10)) give(coef(fit)[, step])
        """,
        data=data,
        folds=folds.astype(float),
    )
    inputs = {"data": columns(data), "folds": folds.tolist(), "alpha": alpha, "unpenalised": unpenalised}
    return {**inputs, "lambdas": lambdas, "explained": explained, "errors": errors, "every_tenth_fit": fits}


def lasso_pca(random: np.random.Generator) -> Case:
    """The published procedure in full: new components and a new cross-validation at every visit."""
    values = (random.normal(size=(90, 2)) @ random.normal(1, 1, (2, 8)) + random.normal(size=(90, 8))).round(3)
    values[random.random(values.shape) < np.linspace(0, 0.3, 8)] = np.nan
    completed = run_r(
        """
        set.seed(1)
        gaps <- is.na(x)
        x[gaps] <- apply(x, 2, median, na.rm = TRUE)[col(x)[gaps]]
        visits <- Filter(function(drug) any(gaps[, drug]), order(colSums(gaps)))
        for (drug in rep(visits, 50)) {
          scores <- prcomp(x)$x; known <- !gaps[, drug]
          cv <- cv.glmnet(scores[known, ], x[known, drug], nfolds = 20)
          x[!known, drug] <- predict(cv, scores[!known, , drop = FALSE], s = "lambda.min")
        }
        invisible(apply(x, 2, give))
        """,
        x=values,
    )
    return {"measured": columns(values), "completed": completed}


def wilcoxon(random: np.random.Generator, sizes: tuple[int, int], shift: float, decimals: int) -> Case:
    a, b = random.normal(shift, size=sizes[0]).round(decimals), random.normal(size=sizes[1]).round(decimals)
    [[u, p]] = run_r("test <- wilcox.test(a[, 1], b[, 1]); give(c(test$statistic, test$p.value))", a=a, b=b)
    return {"first": a.tolist(), "second": b.tolist(), "u": u, "p": p}


def clustering(random: np.random.Generator) -> Case:
    values = random.normal(size=(6, 14)).round(3)
    cuts = run_r('tree <- hclust(dist(t(x)), "complete"); for (k in 2:13) give(cutree(tree, k))', x=values)
    return {"values": columns(values), "cuts": cuts}


def enrichment(random: np.random.Generator) -> Case:
    correlations = np.tanh(random.normal(size=300) / 5).round(8)
    sets = []
    for lean in np.linspace(-6, 6, 12):
        chances = np.exp(lean * correlations)
        sets.append(random.choice(300, random.integers(10, 50), replace=False, p=chances / chances.sum()).tolist())
    ranking = pd.Series(correlations, index=[f"G{gene}" for gene in range(300)]).sort_values(ascending=False)
    named = {str(index): [f"G{gene}" for gene in genes] for index, genes in enumerate(sets)}
    found = gseapy.prerank(rnk=ranking, gene_sets=named, min_size=5, permutation_num=10, outdir=None).results
    scores = [found[name]["es"] for name in named]
    edges = [sorted(int(gene[1:]) for gene in found[name]["lead_genes"].split(";")) for name in named]
    nulls = (random.normal(0.35, 0.12, (12, 150)) * random.choice([-1, 1], (12, 150))).round(4)
    _, nes, p, fdr = (list(column) for column in zip(*gsea_significance(scores, nulls), strict=True))
    inputs = {"correlations": correlations.tolist(), "sets": sets, "nulls": columns(nulls)}
    return {**inputs, "scores": scores, "edges": edges, "nes": nes, "p": p, "fdr": fdr}


def main() -> None:
    random = np.random.default_rng(2016)
    nets = [(60, 15, 1.0, 0), (60, 15, 0.5, 3), (30, 50, 0.5, 2), (30, 50, 1.0, 0)]
    groups = [((4, 6), 1, 6), ((49, 45), 3, 6), ((30, 20), 0, 6), ((12, 15), 1, 0), ((70, 20), 0.5, 6)]
    reference = {
        "elastic_net": [elastic_net(random, *case) for case in nets],
        "lasso_pca": lasso_pca(random),
        "wilcoxon": [wilcoxon(random, *case) for case in groups],
        "clustering": clustering(random),
        "enrichment": enrichment(random),
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
