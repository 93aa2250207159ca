//! Kinds of feature, and what stands among them.

use markerlens::data::{Assay, Kind};

use crate::look::{FEATURES, assert_says, screen_of, spelt};
use crate::support::Lab;

fn with(name: &str, text: &str) -> Lab {
    screen_of(&["A1", "B2", "C3", "D4"]).text(name, text, FEATURES)
}

#[test]
fn a_name_column_and_a_text_covariate_among_the_features() {
    let text =
        "COSMIC_ID,TP53,SAMPLE_NAME,MSI,KRAS\n901,1,A1,MSI-H,0\n902,0,B2,MSS,1\n903,0,C3,MSS,1\n904,1,T47D,MSS,0\n";
    let lab = with("f.csv", text);
    assert_eq!(lab.feature_names(), ["TP53", "KRAS"]);
    assert_eq!(lab.feature_values(), ["1 0 0 NaN", "0 1 1 NaN"]);
    assert_eq!(lab.study().main.annotation_names, ["MSI"]);
    let across = with("f.csv", "gene,A1,B2,C3\nTP53,1,0,0\nMSI,MSI-H,MSS,MSS\n");
    assert_eq!(
        (across.feature_names(), across.study().main.annotation_names),
        (vec!["TP53".into()], vec!["MSI".into()])
    );
}

#[test]
fn optional_columns_may_be_absent() {
    assert_eq!(with("f.csv", "sample,gene\nA1,TP53\nB2,KRAS\n").feature_values(), ["1 0 NaN NaN", "0 1 NaN NaN"]);
    let tissueless = with("f.csv", "COSMIC_ID,MSI_FACTOR,TP53_mut\nA1,0,1\nB2,1,0\n");
    assert_eq!((tissueless.feature_names(), tissueless.study().main.has_tissue), (vec!["TP53_mut".into()], false));
    let targetless = screen_of(&["A1", "B2"]).text("d.csv", "drug,pathway\nAlfatinib,Mitosis\n", &[]);
    assert_eq!(targetless.drug_table().drugs[0].mechanisms, ["Mitosis"]);
}

#[test]
fn a_sample_missing_from_a_mutation_list_is_not_wild_type() {
    let lab = with(
        "m.csv",
        "Hugo_Symbol,Tumor_Sample_Barcode,Protein_Change\nTP53,A1,p.R175H\nTP53,A1,p.R175H\n\
         KRAS,C3,p.G12D\nKRAS,D4,wt\n",
    );
    assert_eq!(lab.feature_values(), ["1 NaN 0 0", "0 NaN 1 0"]);
    assert_eq!(lab.features()[0].sites, [("p.R175H".to_string(), vec![0])]);
}

#[test]
fn silent_variants_are_left_out_unless_asked_for() {
    let lists = [
        "gene,sample,Protein_Change\nTP53,A1,p.R175H\nTP53,B2,p.L12L\nTP53,C3,p.Leu12=\nTP53,D4,p.*394*\n",
        "gene,sample,Variant_Classification\nTP53,A1,Splice_Site\nTP53,B2,Silent\nTP53,C3,3'UTR\nTP53,D4,Intron\n",
        "gene,sample,Consequence\nTP53,A1,stop_gained&intron_variant\nTP53,B2,synonymous_variant\n\
         TP53,C3,splice_region_variant&synonymous_variant\nTP53,D4,upstream_gene_variant\n",
        "gene,A1,B2,C3,D4\nTP53,\"R175H,L12L\",L12L,p.=,P72P\n",
    ];
    for text in lists {
        let lab = with("m.csv", text);
        assert_eq!(lab.feature_values(), ["1 0 0 0"], "{text}");
        assert_eq!(lab.setting("keep-silent", "true").feature_values(), ["1 1 1 1"], "{text}");
    }
}

#[test]
fn words_and_protein_changes_are_calls() {
    let lab = with(
        "f.csv",
        "id,G1,G2,G3\nA1,wt,TRUE,V600E\nB2,MUT,false,0\nC3,WT,,\"E120*,MA160IS\"\nD4,NA,True,p.E746_A750del\n",
    );
    assert_eq!(lab.feature_values(), ["0 1 0 NaN", "1 0 NaN 1", "1 0 1 1"]);
    assert_eq!(spelt(lab.features()[2].sites.iter().map(|site| &site.0)), "E120* MA160IS V600E p.E746_A750del");
}

#[test]
fn a_sheet_that_marks_only_carriers_asks_what_a_blank_means() {
    let lab = with("f.csv", "id,BRAF,KRAS\nA1,V600E,\nB2,,G12D\nC3,,\n");
    assert_says(&lab.refusal(), "whether a blank cell is wild type or not assayed");
    assert_eq!(lab.setting("blanks", "wild-type").feature_values(), ["1 0 0 NaN", "0 1 0 NaN"]);
}

#[test]
fn kinds_and_assays_are_told_from_values_and_names() {
    let cases = [
        ("f.csv", "0,1,1,0", Assay::Mutation, Kind::Binary, "0 1 1 0"),
        ("f.csv", "0,2,1,0", Assay::Mutation, Kind::Binary, "0 1 1 0"),
        ("f.csv", "0,-2,1,0", Assay::CopyNumber, Kind::Calls, "0 -2 1 0"),
        ("OmicsCNGene.csv", "0,2,1,0", Assay::CopyNumber, Kind::Calls, "0 2 1 0"),
        ("copy_number.csv", "2,2,7,1", Assay::CopyNumber, Kind::Continuous, "2 2 7 1"),
        ("methylation.csv", "0.25,1,0,0.5", Assay::Methylation, Kind::Continuous, "0.25 1 0 0.5"),
        ("rna_counts.csv", "0,20,1,0", Assay::Expression, Kind::Continuous, "0 20 1 0"),
    ];
    for (name, cells, assay, kind, values) in cases {
        let feature = &with(name, &format!("gene,A1,B2,C3,D4\nTP53,{cells}\n")).features()[0];
        assert_eq!((feature.assay, feature.kind, feature.values.as_str()), (assay, kind, values), "{name} {cells}");
    }
    let mixed = with("f.csv", "id,level,flag\nA1,0.5,yes\nB2,2.5,no\n").features();
    assert_eq!([mixed[0].kind, mixed[1].kind], [Kind::Continuous, Kind::Binary]);
    let chosen =
        &with("f.csv", "id,G1\nA1,0\nB2,2\n").setting("kind", "continuous").setting("assay", "other").features()[0];
    assert_eq!((chosen.assay, chosen.kind, chosen.values.as_str()), (Assay::Other, Kind::Continuous, "0 2 NaN NaN"));
}

#[test]
fn a_long_table_of_features_and_a_table_of_classes() {
    let long = with("cna.tsv", "Hugo_Symbol\tSample_Id\tValue\nMYC\tB2\t2\nMYC\tA1\t-1\nRB1\tA1\t-2\nRB1\tA1\t0\n");
    assert_eq!(long.feature_values(), ["-1 2 NaN NaN", "-1 NaN NaN NaN"]);
    let classes = with("f.csv", "sample,MSI\nA1,MSI-H\nB2,MSS\nC3,\nD4,MSS\n");
    assert_eq!(classes.feature_names(), ["MSI: MSI-H", "MSI: MSS"]);
    assert_eq!(classes.feature_values()[0], "1 0 NaN 0");
}

#[test]
fn dates_repeats_constants_and_gaps_among_the_genes() {
    let genes = ["2-Sep", "Sep-09", "2024-03-05", "1-Mar", "1-Mar", "TP53", "TP53", "DEC1"]
        .map(|gene| format!("{gene},1.5,2,3,4\n"));
    let lab = with("expression.csv", &format!("gene,A1,B2,C3,D4\n{}FLAT,2,2,2,2\nGONE,,,,NA\n", genes.concat()));
    assert_eq!(
        lab.feature_names(),
        ["SEPT2", "SEPT9", "MARCH5", "1-Mar", "1-Mar (2)", "TP53", "TP53 (2)", "DEC1", "FLAT"]
    );
    let phrases = [
        "2-Sep as SEPT2",
        "more than one gene, left as they are: 2",
        "kept apart: 2",
        "tested: 1 (FLAT)",
        "left out: 1 (GONE)",
    ];
    phrases.iter().for_each(|phrase| assert_says(&lab.notes(), phrase));
}

#[test]
fn names_stay_distinct_across_files_of_one_assay() {
    let lab = with("hotspot.csv", "id,TP53\nA1,1\nB2,0\n").text("damaging.csv", "id,TP53\nA1,0\nB2,1\n", FEATURES);
    assert_eq!(
        lab.text("expression.csv", "id,TP53\nA1,0.5\nB2,1\n", FEATURES).feature_names(),
        ["TP53", "TP53 (damaging)", "TP53"]
    );
}

#[test]
fn genes_that_read_like_headers_stay_genes() {
    assert_eq!(
        with("f.csv", "sample,IDS,gene,target,CEL\nA1,1,0,1,0\nB2,0,1,0,1\n").feature_names(),
        ["IDS", "gene", "target", "CEL"]
    );
}

#[test]
fn depmap_profiles_that_are_not_the_default_are_left_out() {
    let text = ",SequencingID,ModelID,IsDefaultEntryForModel,IsDefaultEntryForMC,TP53 (7157)\n\
                0,CDS-a,A1,No,Yes,9.5\n1,CDS-b,A1,Yes,Yes,1.5\n2,CDS-c,B2,Yes,No,2.5\n";
    assert_eq!(with("f.csv", text).feature_values(), ["1.5 2.5 NaN NaN"]);
}
