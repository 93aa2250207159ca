"""Writes glds_study.json: a small simulated study as files, with what R, SciPy and GSEApy make of it."""

import json
from pathlib import Path
from typing import Any

import gseapy
import numpy as np
import pandas as pd
from glds_numerics import run_r
from scipy import stats

SAMPLES, DRUGS, GENES, MUTATIONS = 64, 12, 90, 4
# The settings that the tests use. The last samples have no expression.
COMPONENTS, NEAREST, TOP, WITH_EXPRESSION, LISTED = 3, 2, 8, 58, 12


def simulate(random: np.random.Generator) -> dict[str, pd.DataFrame]:
    def frame(values: Any, prefix: str) -> pd.DataFrame:
        index = pd.Index([f"line{row:02}" for row in range(len(values))], name="sample")
        return pd.DataFrame(values, index, [f"{prefix}{column:02}" for column in range(values.shape[1])]).round(3)

    tissue = random.integers(0, 4, SAMPLES)
    hidden = random.normal(size=(SAMPLES, 3)) * [2, 1.3, 1] + np.outer(tissue, [0.5, 0, 0])
    mutations = (random.random((SAMPLES, MUTATIONS)) < 0.3).astype(int)
    response = hidden @ (random.normal(size=(3, DRUGS)) / 2 + [[1], [0], [0]]) + random.normal(size=(SAMPLES, DRUGS))
    response[:, 0] -= 3 * mutations[:, 0]
    expression = 8 + hidden @ random.normal(size=(3, GENES)) / 4 + random.normal(size=(SAMPLES, GENES))
    gapped = np.where(random.random(response.shape) < 0.2, np.nan, response.round(0))
    samples = frame(np.empty((SAMPLES, 0)), "").assign(
        tissue=np.array(["skin", "lung", "blood", "bone"])[tissue],
        age=random.integers(20, 80, SAMPLES),
        medium=random.choice(["A", "B", "C"], SAMPLES),
        status=np.where(hidden[:, 0] + random.normal(size=SAMPLES) > 1, "dead", "alive"),
    )
    tables = {"response": frame(response, "drug"), "gapped": frame(gapped, "drug"), "samples": samples}
    return {**tables, "mutations": frame(mutations, "MUT"), "expression": frame(expression[:WITH_EXPRESSION], "GENE")}


def in_r(study: dict[str, pd.DataFrame]) -> dict[str, Any]:
    samples = study["samples"]
    codes = np.column_stack([pd.factorize(samples.tissue)[0], samples.age, pd.factorize(samples.medium)[0]])
    explained, pc1, [adjusted], drivers, votes, *fits = run_r(
        f"""
        seen <- seq_len(nrow(genes)); tissue <- factor(codes[, 1]); age <- codes[, 2]; medium <- factor(codes[, 3])
        whole <- prcomp(-y); pc1 <- whole$x[, 1] * sign(sum(whole$rotation[, 1]))
        give(whole$sdev^2 / sum(whole$sdev^2)); give(pc1); give(summary(lm(pc1 ~ tissue))$adj.r.squared)
        give(p.adjust(apply(genes, 2, function(gene) coef(summary(lm(pc1[seen] ~ gene)))[2, 4]), "BH"))
        near <- abs(cor(y, method = "spearman"))
        general <- function(drug) prcomp(y[, -order(-near[, drug])[1:{NEAREST + 1}]])$x[, 1:{COMPONENTS}]
        chosen <- function(drug) unique(c(apply(
          abs(cor(genes, general(drug)[seen, ], method = "spearman")), 2, function(r) order(-r)[1:{TOP}])))
        give(tabulate(unlist(lapply(seq_len(ncol(y)), chosen)), ncol(genes)))
        listed <- matrix(NA, nrow(y), {COMPONENTS}); listed[seen, ] <- prcomp(genes[, 1:{LISTED}])$x[, 1:{COMPONENTS}]
        for (drug in seq_len(ncol(y))) for (gene in seq_len(ncol(mutations))) {{
          r <- y[, drug]; m <- mutations[, gene]; g <- general(drug)
          models <- c(r ~ m, r ~ m + g, r ~ m + listed, r ~ m + age + medium, r ~ m + g + age + medium, r ~ m + tissue)
          give(sapply(models, function(model) coef(summary(lm(model)))[2, c(1, 4)]))
        }}
        """,
        y=study["response"].to_numpy(),
        genes=study["expression"].to_numpy(),
        mutations=study["mutations"].to_numpy(),
        codes=codes,
    )
    return {"explained": explained, "pc1": pc1, "adjusted": adjusted, "drivers": drivers, "votes": votes, "fits": fits}


def enrichment(study: dict[str, pd.DataFrame], sets: dict[str, list[str]], pc1: list[float]) -> list[float]:
    expression = study["expression"]
    residuals = expression - expression.groupby(study["samples"].tissue).transform("mean")
    ranking = residuals.corrwith(pd.Series(pc1, study["samples"].index)).sort_values(ascending=False)
    found = gseapy.prerank(rnk=ranking, gene_sets=sets, min_size=5, permutation_num=10, outdir=None).results
    return [found[name]["es"] for name in sets]


def main() -> None:
    random = np.random.default_rng(4)
    study = simulate(random)
    gapped, expression = study["gapped"], study["expression"]
    sets = {f"SET{index}": random.choice(expression.columns, 15 + index, replace=False).tolist() for index in range(6)}
    answers = in_r(study)
    pairs = [(a, b) for a in gapped for b in gapped if a < b]
    dead = (study["samples"].status == "dead")[:WITH_EXPRESSION]
    [outcome] = run_r(
        "give(apply(genes, 2, function(gene) wilcox.test(gene[dead == 1], gene[dead == 0])$p.value))",
        genes=expression.to_numpy()[:, :LISTED],
        dead=dead.to_numpy(float),
    )
    files = {name: table.to_csv() for name, table in study.items()}
    files["sets"] = "".join("\t".join([name, "simulated", *genes]) + "\n" for name, genes in sets.items())
    reference = {
        **answers,
        "files": files,
        "correlations": [[a, b, *stats.spearmanr(gapped[a], gapped[b], nan_policy="omit")] for a, b in pairs],
        "scores": enrichment(study, sets, answers["pc1"]),
        "outcome": outcome,
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
