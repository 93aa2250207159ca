"""Times GSEApy on the job of `markerlens gsea --gsea-components 1`, and prints the seconds on the last line.

The job is CGP's expression against the screen's first component: GO biological processes of 15 to 500 genes, and 1,000
permutations of the samples. Only GSEApy's own call is timed. It has no Pearson ranking, so it gets its default ranking
of two classes: the samples above and below the component's median.
"""

import argparse
import gzip
import os
import time
from pathlib import Path

import gseapy
import numpy as np
import pandas as pd


def fold(name: str) -> str:
    return "".join(letter for letter in name.upper() if letter.isalnum())


def read_job(data: Path) -> tuple[pd.DataFrame, list[str]]:
    """Genes by samples, less each tissue's mean, and each sample's class."""
    response = pd.read_csv(data / "cgp/ln_ic50.csv.gz", index_col=0)
    samples = pd.read_csv(data / "cgp/samples.csv", index_col=0).loc[response.index]
    expression = pd.read_csv(data / "cgp/expression.csv.gz", index_col=0).rename(columns=fold).T
    left, _, _ = np.linalg.svd((response - response.mean()).fillna(0), full_matrices=False)
    samples = samples.assign(component=left[:, 0]).set_index(samples["name"].map(fold))
    samples = samples[samples.index.isin(expression.index) & ~samples.index.duplicated()]
    expression = expression[~expression.index.duplicated()].loc[samples.index]
    residuals = expression - expression.groupby(samples["tissue"]).transform("mean")
    above = samples["component"] > samples["component"].median()
    return residuals.T, ["high" if is_above else "low" for is_above in above]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    beside = Path(__file__).resolve().parents[2] / "shared"
    parser.add_argument("--data", type=Path, default=Path(os.environ.get("MARKERLENS_SHARED", beside)) / "data")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    expression, classes = read_job(arguments.data)
    with gzip.open(arguments.data / "gene-sets/c5.bp.v7.1.symbols.gmt.gz", "rt") as lines:
        sets = {name: genes for name, _, *genes in (line.rstrip("\n").split("\t") for line in lines)}
    started = time.perf_counter()
    found = gseapy.gsea(
        expression, sets, classes, permutation_type="phenotype", permutation_num=1000, threads=arguments.threads
    )
    seconds = time.perf_counter() - started
    genes, samples = expression.shape
    print(f"GSEApy {gseapy.__version__}: {genes} genes, {samples} samples, {len(found.res2d)} sets")
    print(f"{seconds:.2f}")


if __name__ == "__main__":
    main()
