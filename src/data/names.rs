//! Names of samples, drugs and genes.

/// A name without its case and punctuation. Two distinct names can fold alike, so an exact match comes first.
pub fn fold(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The position of the name spelt as `wanted`, or else of the only one that folds like it, with or without what
/// follows it in brackets: `erlotinib` finds `ERLOTINIB (CTRP:52928)`.
pub fn find(names: &[String], wanted: &str) -> Option<usize> {
    names.iter().position(|name| name == wanted).or_else(|| {
        let wanted = fold(wanted);
        let alike = |part: fn(&str) -> &str| -> Vec<usize> {
            (0..names.len()).filter(|&index| fold(part(&names[index])) == wanted).collect()
        };
        let found = Some(alike(|name| name)).filter(|found| !found.is_empty());
        let found = found.unwrap_or_else(|| alike(|name| name.split_once(" (").map_or(name, |(before, _)| before)));
        (found.len() == 1).then(|| found[0])
    })
}

/// The endings of CCLE's `NAME_TISSUE` names.
const CCLE_TISSUES: &str = "ADRENAL_CORTEX AUTONOMIC_GANGLIA BILIARY_TRACT BONE BREAST CENTRAL_NERVOUS_SYSTEM CERVIX \
    ENDOMETRIUM ENGINEERED EYE FIBROBLAST GASTROINTESTINAL_TRACT HAEMATOPOIETIC_AND_LYMPHOID_TISSUE KIDNEY \
    LARGE_INTESTINE LIVER LUNG MATCHED_NORMAL_TISSUE OESOPHAGUS OVARY PANCREAS PLACENTA PLEURA PROSTATE SALIVARY_GLAND \
    SKIN SMALL_INTESTINE SOFT_TISSUE STOMACH TESTIS THYROID UPPER_AERODIGESTIVE_TRACT URINARY_TRACT UVEA VULVA";

/// `A549_LUNG` as `A549` and `LUNG`.
pub fn ccle_tissue(name: &str) -> Option<(&str, &str)> {
    let (line, tissue) = name.split_once('_')?;
    CCLE_TISSUES.split(' ').any(|known| known.eq_ignore_ascii_case(tissue)).then_some((line, tissue))
}

/// The gene in a feature's name, without DepMap's " (1234)" or gdsctools' "_mut".
pub fn gene(feature: &str) -> &str {
    let name = feature.split_once(" (").map_or(feature, |(gene, _)| gene);
    name.strip_suffix("_mut").unwrap_or(name)
}
