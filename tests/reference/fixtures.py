"""Writes tests/fixtures: one small invented study, in the layout of each portal's downloads.

Run from the project's root: python tests/reference/fixtures.py
"""

import csv
import math
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import openpyxl
import xlwt

Row = Sequence[object]
FOLDER = Path("tests/fixtures")
RANDOM = random.Random(1)

LINES = ["AB-1", "901", "CD-22", "EF.3", "GH-4", "IJ-55", "KL-6", "MN-7"]
TISSUES = ["lung", "lung", "lung", "skin", "skin", "skin", "large_intestine", "large_intestine"]
PLAIN = ["".join(filter(str.isalnum, line)) for line in LINES]
CCLE = [f"{plain}_{tissue.upper()}" for plain, tissue in zip(PLAIN, TISSUES, strict=True)]
COSMIC = [7700101 + line for line in range(8)]
ACH = [f"ACH-90000{line}" for line in range(8)]
SIDM = [f"SIDM9000{line}" for line in range(8)]
AGES = [31.5, 44.0, 58.0, 62.5, 47.0, 70.0, 39.0, 55.0]
DRUGS = [("Alfatinib", "EGFR, ERBB2", "EGFR signaling"), ("Betanib", "EGFR", "EGFR signaling")]
DRUGS += [("GM-300", "CDK4/6", "Cell cycle"), ("Deltaplatin", "DNA", "Other")]
NAMES = [drug[0] for drug in DRUGS]
GENES = ["TP53", "KRAS", "BRAF"]
LN_IC50 = [[round(RANDOM.gauss(0.5, 1.5), 4) for _ in LINES] for _ in DRUGS]
EXPRESSION = [[round(RANDOM.uniform(2, 12), 2) for _ in LINES] for _ in GENES]
# Gene, line and protein change. The last line has only a silent variant.
VARIANTS = [(0, 0, "R175H"), (0, 1, "R175H"), (0, 2, "R213*"), (1, 3, "G12D"), (1, 4, "G12V"), (0, 4, "P72fs")]
VARIANTS += [(2, 5, "V600E"), (2, 6, "V600E"), (1, 7, "G13G")]
PAIRS = [(drug, line) for drug in range(4) for line in range(8)]
SAMPLES = range(8)


def write(name: str, *parts: Iterable[Row] | str) -> None:
    """A string is a row of cells with bars between them."""
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter="," if name.endswith(".csv") else "\t", lineterminator="\n")
        for part in parts:
            writer.writerows([part.split("|")] if isinstance(part, str) else part)


def change(gene: int, line: int) -> str:
    return next((site for *at, site in VARIANTS if at == [gene, line] and site != "G13G"), "")


def ic50(drug: int, line: int) -> str:
    return f"{math.exp(LN_IC50[drug][line]):.9g}"


def responses() -> None:
    by_line: list[Row] = [[LINES[s], *(row[s] for row in LN_IC50)] for s in SAMPLES]
    write("screen.csv", [["cell line", *NAMES]], by_line)
    write("screen_long.csv", "sample|drug|ln IC50", ([LINES[s], NAMES[d], LN_IC50[d][s]] for d, s in PAIRS))
    write(
        "GDSC2_fitted_dose_response.csv",
        "DATASET|COSMIC_ID|CELL_LINE_NAME|SANGER_MODEL_ID|DRUG_ID|DRUG_NAME|PUTATIVE_TARGET|PATHWAY_NAME|LN_IC50|AUC",
        (["GDSC2", COSMIC[s], LINES[s], SIDM[s], d + 1, *DRUGS[d], LN_IC50[d][s], (s + 1) / 10] for d, s in PAIRS),
    )
    write(
        "CCLE_NP24_Drug_data.csv",
        "CCLE Cell Line Name|Primary Cell Line Name|Compound|Target|Doses (uM)|IC50 (uM)|Amax|ActArea",
        ([CCLE[s], LINES[s], *DRUGS[d][:2], ".25,.80,2.53,8", ic50(d, s), -9.5 * s, s + d / 4] for d, s in PAIRS),
    )
    treatments = [f"BRD-K0000000{d}-001-01-1::2.5::HTS" for d in range(4)]
    write("prism.csv", [["", *treatments]], ([ACH[s], *(row[s] for row in LN_IC50)] for s in SAMPLES))
    write(
        "prism_treatment_info.csv",
        "column_name|broad_id|name|dose|moa|target",
        ([key, key[:22], NAMES[d], 2.5, DRUGS[d][2], DRUGS[d][1]] for d, key in enumerate(treatments)),
    )
    write(
        "data_treatment_ic50.txt",
        [["ENTITY_STABLE_ID", "NAME", "DESCRIPTION", *LINES]],
        ([name, name, f"About {name}", *(ic50(d, s) for s in SAMPLES)] for d, name in enumerate(NAMES)),
    )
    write("moca_status.csv", [[*ACH, ""], ["Virus status", *("V+" if s < 3 else "V-" for s in SAMPLES)]])
    old = xlwt.Workbook()
    sheet = old.add_sheet("ln IC50")
    for row, cells in enumerate([["cell line", *NAMES], *by_line]):
        for column, cell in enumerate(cells):
            sheet.write(row + 1, column + 1, cell)
    old.save(str(FOLDER / "screen.xls"))


def features() -> None:
    rows = list(zip(GENES, EXPRESSION, strict=True))
    entrez = [f"{gene} ({number})" for number, gene in enumerate(GENES, 11)]
    write("expression.csv", [["gene", *LINES]], ([gene, *row] for gene, row in rows))
    probes: list[Row] = [[f"{number}_at", gene, *row] for number, (gene, row) in enumerate(rows, 11)]
    write("expression_1.2.gct", "#1.2", "3|8", [["Name", "Description", *CCLE]], probes)
    top: list[Row] = [["id", "pr_gene_symbol", *LINES], ["tissue", "na", *TISSUES], ["age", "na", *AGES]]
    write("expression_1.3.gct", "#1.3", "3|8|1|2", top, probes)
    write("OmicsExpression.csv", [["", *entrez]], ([ACH[s], *(row[s] for row in EXPRESSION)] for s in SAMPLES))
    numbered = ([gene, number, *row] for number, (gene, row) in enumerate(rows, 7157))
    write("data_mrna_seq.txt", [["Hugo_Symbol", "Entrez_Gene_Id", *LINES]], numbered)
    write(
        "variants.maf",
        "#version 2.4",
        "Hugo_Symbol|Entrez_Gene_Id|Variant_Classification|Tumor_Sample_Barcode|HGVSp_Short",
        ([GENES[g], g + 11, "Silent" if s == 7 else "Missense_Mutation", CCLE[s], f"p.{c}"] for g, s, c in VARIANTS),
    )
    write(
        "OmicsSomaticMutations.csv",
        "VariantInfo|ProteinChange|HugoSymbol|ModelID",
        (["synonymous_variant" if s == 7 else "missense_variant", f"p.{c}", GENES[g], ACH[s]] for g, s, c in VARIANTS),
    )
    calls = [[int(bool(change(g, s))) for g in range(3)] for s in SAMPLES]
    doubled = ([ACH[s], *(call * (1 + s % 2) for call in calls[s])] for s in SAMPLES)
    write("OmicsSomaticMutationsMatrixHotspot.csv", [["", *entrez]], doubled)
    write(
        "genomic_features.tsv",
        [["COSMIC_ID", "TISSUE_FACTOR", "MSI_FACTOR", *(f"{gene}_mut" for gene in GENES)]],
        ([COSMIC[s], TISSUES[s], s % 2, *calls[s]] for s in SAMPLES),
    )
    write("moca_changes.csv", [[*ACH, ""]], ([GENES[g], *(change(g, s) or 0 for s in SAMPLES)] for g in range(3)))
    write("lab_calls.csv", [["line", *GENES]], ([LINES[s], *(change(g, s) or "wt" for g in range(3))] for s in SAMPLES))


def tables() -> None:
    write(
        "Model.csv",
        "ModelID|PatientID|CellLineName|StrippedCellLineName|OncotreeLineage|Age|CCLEName|SangerModelID|COSMICID",
        (
            [ACH[s], f"PT-{s // 2}", LINES[s], PLAIN[s], TISSUES[s], AGES[s], CCLE[s], SIDM[s], float(COSMIC[s])]
            for s in SAMPLES
        ),
    )
    write(
        "data_clinical_sample.txt",
        "#Patient|Sample|Cancer type|Age",
        "#STRING|STRING|STRING|NUMBER",
        "PATIENT_ID|SAMPLE_ID|CANCER_TYPE|AGE",
        ([f"P{s}", LINES[s], TISSUES[s], AGES[s]] for s in SAMPLES),
    )
    book = openpyxl.Workbook()
    book.worksheets[0].title = "Cell line details"
    book.worksheets[0].append(["Sample Name", "COSMIC identifier", "Drug\nResponse", "GDSC\nTissue descriptor 1"])
    other = book.create_sheet("COSMIC tissue classification")
    other.append(["Line", "COSMIC_ID", "Site"])
    for s in SAMPLES:
        book.worksheets[0].append([LINES[s], COSMIC[s], "Y", TISSUES[s]])
        other.append([LINES[s], COSMIC[s], "pleura" if s < 4 else "bone"])
    book.worksheets[0].append(["TOTAL:", None, 8])
    book.save(FOLDER / "Cell_Lines_Details.xlsx")
    write(
        "screened_compounds.csv",
        "DRUG_ID|DRUG_NAME|SYNONYMS|TARGET|TARGET_PATHWAY",
        (
            [d + 1, "Gammaciclib" if d == 2 else n, f"X-{d}, {n.replace('-', '')}", *r]
            for d, (n, *r) in enumerate(DRUGS)
        ),
    )
    write(
        "related.csv",
        [["", *NAMES]],
        ([n, *(int(d == o or (d, o) == (0, 2)) for o in range(4))] for d, n in enumerate(NAMES)),
    )
    write("sets.gmt", "GROWTH|na|KRAS|BRAF", "GUARD|na|TP53")
    write("genes.txt", "gene", *GENES)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    responses()
    features()
    tables()
