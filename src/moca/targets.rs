//! From the targets that drug tables name to genes.

use super::Library;
use crate::data::names::fold;

/// Protein names and families, folded, and the genes that they stand for.
const FAMILIES: &[(&[&str], &str)] = &[
    (&["abl", "bcrabl", "ablbcrabl"], "ABL1 ABL2 BCR_ABL"),
    (&["akt"], "AKT1 AKT2 AKT3"),
    (&["aurora", "aurk"], "AURKA AURKB AURKC"),
    (&["bclxl"], "BCL2L1"),
    (&["bclw"], "BCL2L2"),
    (&["bet"], "BRD2 BRD3 BRD4"),
    (&["betatubulin", "tubulin", "microtubules"], "TUBB TUBB1 TUBB2A TUBB2B TUBB3 TUBB4B TUBB6"),
    (&["cdk46"], "CDK4 CDK6"),
    (&["chk1"], "CHEK1"),
    (&["chk2"], "CHEK2"),
    (&["ckit"], "KIT"),
    (&["cmet"], "MET"),
    (&["craf", "rafkinasec"], "RAF1"),
    (&["dnapk"], "PRKDC"),
    (&["erk"], "MAPK1 MAPK3"),
    (&["erk1"], "MAPK3"),
    (&["erk2"], "MAPK1"),
    (&["fak"], "PTK2"),
    (&["fgfr"], "FGFR1 FGFR2 FGFR3 FGFR4"),
    (&["gammasecretase", "gs"], "PSEN1 PSEN2 NCSTN APH1A PSENEN"),
    (&["gsk3"], "GSK3A GSK3B"),
    (&["hdac"], "HDAC1 HDAC2 HDAC3 HDAC4 HDAC5 HDAC6 HDAC7 HDAC8 HDAC9 HDAC10 HDAC11"),
    (&["her2"], "ERBB2"),
    (&["hsp90"], "HSP90AA1 HSP90AB1 HSP90B1"),
    (&["iap"], "XIAP BIRC2 BIRC3"),
    (&["insulinreceptor", "ir"], "INSR"),
    (&["jak"], "JAK1 JAK2 JAK3"),
    (&["jnk", "jnk1", "jnk2", "jnk3"], "MAPK8 MAPK9 MAPK10"),
    (&["mek", "mek12"], "MAP2K1 MAP2K2"),
    (&["mek1"], "MAP2K1"),
    (&["mek2"], "MAP2K2"),
    (&["mtorc1", "mtorc2"], "MTOR"),
    (&["p38"], "MAPK11 MAPK12 MAPK13 MAPK14"),
    (&["parp"], "PARP1 PARP2"),
    (&["pdgfr"], "PDGFRA PDGFRB"),
    (&["pdgfrbeta"], "PDGFRB"),
    (&["pi3k", "pi3kclass1"], "PIK3CA PIK3CB PIK3CD PIK3CG"),
    (&["pi3kalpha"], "PIK3CA"),
    (&["pi3kbeta"], "PIK3CB"),
    (&["proteasome"], "PSMB1 PSMB2 PSMB5"),
    (&["raf"], "ARAF BRAF RAF1"),
    (&["rafkinaseb"], "BRAF"),
    (&["ras"], "HRAS KRAS NRAS"),
    (&["topoisomerasei"], "TOP1"),
    (&["topoisomeraseii", "top2"], "TOP2A TOP2B"),
    (&["vegfr"], "FLT1 KDR FLT4"),
    (&["vegfr1"], "FLT1"),
    (&["vegfr2"], "KDR"),
    (&["vegfr3"], "FLT4"),
];

impl Library {
    /// The features of a target: a gene, a protein or family that stands for genes, or one feature by its label.
    pub fn features_of_target(&self, target: &str) -> Vec<u32> {
        let folded = fold(target);
        let family = FAMILIES.iter().find(|family| family.0.contains(&folded.as_str()));
        let genes = family.into_iter().flat_map(|family| family.1.split(' ')).chain([target]);
        let mut features: Vec<u32> = genes.flat_map(|gene| self.features_of_gene(gene)).collect();
        if let (true, Ok(super::Marker::Feature(feature))) = (features.is_empty(), self.find(target)) {
            features.push(feature);
        }
        features
    }
}
