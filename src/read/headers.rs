//! The column headers that portals and labs use. Each list is folded, and in order of preference.

use crate::data::names::fold;

/// Words with a space between them.
#[derive(Clone, Copy)]
pub struct Headers(&'static str);

pub const SAMPLE: Headers = Headers(
    "tumorsamplebarcode modelid depmapid cclecelllinename cclename celllinename cellline celllines celllineid sampleid \
     samplename sample samples cclname modelname cosmicid cosmicidentifier sangermodelid strippedcelllinename \
     primarycelllinename celllineprimaryname celllinedisplayname cellid cellname cell line model organoid pdx \
     patientid patient",
);
/// Ids that tell apart two samples of one name.
pub const SAMPLE_ID: Headers = Headers("cosmicid cosmicidentifier sangermodelid mastercclid");
/// Further names of a sample, beside those in [`SAMPLE`].
pub const SAMPLE_ALIAS: Headers = Headers("name id broadid cclename ccleid rrid arxspanid");
pub const SYNONYMS: Headers = Headers("synonyms synonym aliases alias celllinealiases compoundbrandname brandname");
pub const TISSUE: Headers = Headers(
    "tissue oncotreelineage lineage lineage1 siteprimary primarysite ccleprimarysite primarytissue \
     tissuefactor tissuetype tissueid tissueoforigin gdsctissuedescriptor1 tissuegroup site cancertype \
     tumortype tumourtype tcgadesc",
);
pub const DRUG: Headers = Headers(
    "drugname drug compound compoundname cpdname compoundcodeorgenericname drugs treatment treatmentname agent \
     inhibitor pertiname entitystableid",
);
pub const DRUG_ID: Headers = Headers("columnname drugid compoundid mastercpdid broadid broadcpdid  treatmentid");
pub const TARGET: Headers = Headers(
    "target targets putativetarget repurposingtarget genesymbolofproteintarget drugtarget drugtargets \
     targetgene targetgenes",
);
pub const MECHANISM: Headers =
    Headers("mechanism mechanismofaction moa targetpathway pathwayname pathway targetoractivityofcompound drugclass");
/// In a drug table these are mechanisms, but a sample table may have them too.
pub const GROUP: Headers = Headers("class group family category");
pub const GENE: Headers = Headers(
    "hugosymbol genesymbol prgenesymbol hgncsymbol symbol genename gene genes feature featurename geneticfeature",
);
pub const GENE_ID: Headers = Headers("entrezgeneid entrezid entrez geneid ensemblgeneid probe probeid idref");
pub const CHANGE: Headers = Headers(
    "hgvspshort proteinchange proteinmutation aminoacidchange aachange mutationaa aamutation hgvsp mutation variant",
);
pub const CLASS: Headers = Headers(
    "variantclassification variantinfo consequence molecularconsequence effect mutationtype mutationdescription",
);
pub const VALUE: Headers = Headers(
    "value response status ismutated expression tpm fpkm copynumber cn beta score sensitivity phenotype outcome",
);
pub const DEFAULT_ENTRY: Headers = Headers("isdefaultentryformodel");
pub const SUMMARY: Headers = Headers("total grandtotal sum mean average median");
pub const DOSE: Headers = Headers("dose doseum concentration concentrationum conc");
/// Columns that describe a row of a matrix, although they may hold numbers.
const DESCRIPTIVE: Headers = Headers(
    "description chr chrom chromosome numchr txstart txend start end startposition endposition position strand length \
     locusid cytoband age sex gender stage grade batch plate rep replicate msifactor mediafactor \
     isdefaultentryformodel isdefaultentryformc",
);

impl Headers {
    /// Where the header stands in this list.
    pub fn rank(self, header: &str) -> Option<usize> {
        self.rank_folded(&fold(header))
    }

    pub fn has(self, header: &str) -> bool {
        self.rank(header).is_some()
    }

    /// As [`Self::has`], but strict about all except case and spaces, and quick enough for every row of a file.
    pub fn spells(self, text: &str) -> bool {
        let letters = || text.bytes().filter(|&byte| byte != b' ').map(|byte| byte.to_ascii_lowercase());
        self.0.as_bytes().split(|&byte| byte == b' ').any(|known| letters().eq(known.iter().copied()))
    }

    /// The position of the most preferred of these headers.
    pub fn find<'a>(self, headers: impl IntoIterator<Item = &'a String>) -> Option<usize> {
        let ranked = headers.into_iter().enumerate().filter_map(|(index, header)| Some((self.rank(header)?, index)));
        ranked.min().map(|(_, index)| index)
    }

    fn rank_folded(self, folded: &str) -> Option<usize> {
        let could_fit = !folded.is_empty() && self.0.contains(folded);
        could_fit.then(|| self.0.split(' ').position(|known| known == folded))?
    }
}

/// Whether a column with this header names or describes its row, whatever its cells look like.
pub fn describes_row(header: &str) -> bool {
    let folded = fold(header);
    let lists = [SAMPLE, SAMPLE_ID, SAMPLE_ALIAS, TISSUE, DRUG_ID, GENE_ID, DESCRIPTIVE];
    lists.iter().any(|list| list.rank_folded(&folded).is_some())
}

pub fn is_known(header: &str) -> bool {
    describes_row(header) || [DRUG, TARGET, MECHANISM, GENE, CHANGE, VALUE].iter().any(|list| list.has(header))
}
