//! The `optimise-mutations` analysis: for each gene, the sites that go with a drug's response.

use serde::{Deserialize, Serialize};

use super::COMBINE_COMMAND;
use super::editor::pane_link;
use super::prepare::{Definitions, DrugChoice, needs_screen_and_features};
use super::view::{table_cells, table_columns};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::charts::recipes::ranked_bars;
use crate::data::{Assay, names};
use crate::export::{Cell, Column, Table, Tone};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::sites::{Optimised, PERMUTATIONS, SiteOptimiser, TOP_UNIONS};
use crate::moca::{Formula, Library, Marker, Outcome};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Link, Source};
use crate::stats::fisher::FisherCache;
use crate::text::{self, count, counted};
use crate::{Error, Result, fail, row};

const BARS: usize = 25;

pub struct OptimiseMutations {
    drug: DrugChoice,
    gene: String,
    definitions: Definitions,
    fdr: f64,
    seed: u64,
}

impl Default for OptimiseMutations {
    fn default() -> Self {
        Self {
            drug: DrugChoice::default(),
            gene: String::new(),
            definitions: Definitions::default(),
            fdr: 0.05,
            seed: 1,
        }
    }
}

impl Fields for OptimiseMutations {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "The gene whose consensus sites are drawn. Blank is the strongest.";
        let gene =
            Field::new("site-gene", "Gene to show", help, &mut self.gene).control(Control::Pick(Source::Feature));
        let own = vec![
            Field::new("fdr", "False discovery rate", "The paper's first filter.", &mut self.fdr).range(1e-6, 0.5),
            Field::new("seed", "Seed", "The same seed gives the same permutations.", &mut self.seed),
        ];
        [self.drug.field(), gene.primary()].into_iter().chain(self.definitions.fields_around(own)).collect()
    }
}

impl Analysis for OptimiseMutations {
    const COMMAND: &'static str = "optimise-mutations";
    const TITLE: &'static str = "Mutation sites";
    const SUMMARY: &'static str = "Finds, for each gene, the mutated sites that best track a drug's response.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)?;
        if study.main.blocks_of(Assay::Mutation).is_empty() {
            fail!(
                "This needs mutations with their protein changes, such as a MAF file. Add one under Data (--features)."
            );
        }
        Ok(())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let drug = self.drug.index(&study.main)?;
        let prepared = self.definitions.prepare(job, &study.main).await?;
        let (outcome, remark) = (prepared.outcome(job, drug).await?, self.drug.remark(&study.main).into());
        let (gene, seed, limits) = (self.gene, self.seed, (prepared.fewest_carriers, self.fdr));
        job.value(DescribeMutations { library: prepared.library, outcome, gene, limits, seed, remark }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeMutations {
    library: Stored<Library>,
    outcome: Stored<Outcome>,
    gene: String,
    /// The fewest carriers, and the false discovery rate.
    limits: (usize, f64),
    seed: u64,
    remark: String,
}

impl Task for DescribeMutations {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (library, outcome) = (workspace.get(self.library)?, workspace.get(self.outcome)?);
        let genes = library.measurements.iter().filter(|measurement| measurement.sites.len() > 1).count();
        if genes == 0 {
            fail!(
                "No gene has more than one known site. This needs mutations with their protein changes, such as a MAF file."
            );
        }
        let optimiser = SiteOptimiser::new(&library, &outcome.measured, outcome.responders.count(), self.seed);
        let mut unions = optimiser.optimise(&outcome.responders, self.limits, &mut FisherCache::default());
        unions.order_by(|a, b| b.kept.cmp(&a.kept).then(a.p.total_cmp(&b.p)));
        let name = |union: &Optimised| library.definition(&union.marker).0.name.as_str();
        let kept: Vec<&str> = unions.iter().filter(|union| union.kept).map(name).collect();
        let (drug, of_all) = (&outcome.drug, counted(genes, "gene"));
        let mut findings = Findings::new(
            match kept.len() {
                0 => format!(
                    "Of {of_all}, none has a set of sites that tracks {drug} better than it tracks shuffled responses."
                ),
                _ => format!("Of {of_all}, the chosen sites of {} pass both filters for {drug}.", text::list(&kept, 6)),
            } + &self.remark,
        );
        let by_chance = genes as f64 / (PERMUTATIONS + 1) as f64;
        findings.facts([
            ("Genes optimised", count(genes)),
            ("Pass the false discovery rate", count(unions.iter().filter(|union| union.q < self.limits.1).count())),
            ("Also beat every permutation", count(kept.len())),
        ]);
        findings.text(outcome.definition());
        if by_chance >= 0.5 && !kept.is_empty() {
            findings.warning(format!(
                "Up to {by_chance:.0} of this many genes would beat all {PERMUTATIONS} permutations by chance, and a site \
                 seen in one sample is chosen only because that sample responded. Search for rules with these features \
                 to test them on held-out samples."
            ));
        }
        let shown = if self.gene.is_empty() {
            unions.first().map(|union| library.measurement_of(&union.marker))
        } else {
            let fits = |name: &str| [name, names::gene(name)].iter().any(|name| name.eq_ignore_ascii_case(&self.gene));
            let place = library.measurements.iter().position(|own| !own.sites.is_empty() && fits(&own.name));
            Some(place.ok_or_else(|| Error::new(format!("No sites of {} are known (--site-gene).", self.gene)))? as u32)
        };
        if let Some(gene) = shown {
            add_consensus(
                &mut findings,
                workspace,
                (&library, &outcome),
                gene,
                &optimiser.consensus(gene, &outcome.responders),
            );
        }
        findings.table(
            workspace,
            "optimised_mutations",
            "Each gene's best union of sites",
            unions_table(&library, &outcome, &unions),
        );
        let search = Link::to(COMBINE_COMMAND).with("drug", drug).with("optimise-mutations", true);
        findings.links([("Find rules with optimised mutations", search)]);
        Ok(findings)
    }
}

/// As the paper's Figure 3A.
fn add_consensus(
    findings: &mut Findings,
    workspace: &Workspace,
    (library, outcome): (&Library, &Outcome),
    gene: u32,
    shares: &[f64],
) {
    let own = &library.measurements[gene as usize];
    let mut sites: Vec<_> = (0..own.sites.len())
        .map(|site| {
            let table =
                outcome.table(&library.carriers(&Marker::Sites { measurement: gene, sites: vec![site as u32] }));
            (&own.sites[site].0, table.tp, table.tp + table.fp, shares[site])
        })
        .filter(|site| site.2 > 0)
        .collect();
    sites.order_by(|a, b| b.3.total_cmp(&a.3));
    let bars =
        sites.iter().take(BARS).map(|(site, responding, all, share)| (format!("{site} ({responding}/{all})"), *share));
    let plot = ranked_bars(&Vec::from_iter(bars), &format!("Share of the {TOP_UNIONS} best unions"));
    let caption = "Beside each site, how many of its carriers respond.";
    findings.figure("consensus_sites", format!("Consensus sites of {}", own.name), caption, plot.draw());
    let columns = [
        ("gene", ""),
        ("site", "Site"),
        ("carriers", "Carriers"),
        ("responders", "Responders"),
        ("share", "Share of unions"),
    ];
    let rows = sites.into_iter().map(|(site, responding, all, share)| row![&own.name, site, all, responding, share]);
    let table = Table::new(columns.map(Column::from), rows);
    findings.table(workspace, "consensus_sites", format!("The sites of {}", own.name), table);
}

fn unions_table(library: &Library, outcome: &Outcome, unions: &[Optimised]) -> Table {
    let columns =
        [Column::new("gene", "Gene"), Column::new("kept", "Kept")].into_iter().chain(table_columns()).chain([
            Column::new("q", "q").help("Benjamini–Hochberg over the genes. It takes no account of the optimisation."),
            Column::new("p_permutation", "p (permuted)")
                .help("How often the same optimisation does as well on shuffled responses."),
            Column::new("feature", "Feature"),
        ]);
    let rows = unions.iter().map(|union| {
        let kept =
            if union.kept { Cell::Badge("yes".into(), Tone::Good) } else { Cell::Badge("no".into(), Tone::Plain) };
        let (gene, feature) =
            (&library.definition(&union.marker).0.name, Formula::Feature(library.label(&union.marker)).to_string());
        table_cells(row![gene, kept], union.table, row![union.q, union.p_permutation, &feature])
            .link(pane_link(&outcome.drug, &feature))
    });
    Table::new(columns, rows)
}
