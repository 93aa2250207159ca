//! What is timed, on which inputs, and against what target.

use markerlens::example::Size;

pub struct Case {
    pub name: &'static str,
    pub data: Data,
    pub sensitive: &'static str,
    pub workers: usize,
    /// They run in one page, in this order, so a later one reuses what an earlier one computed.
    pub steps: Vec<Step>,
}

pub enum Data {
    /// Each file's flag on the command line, and its path in `../shared/data`.
    Real(&'static [(&'static str, &'static str)]),
    Simulated(Size),
    /// A small screen, and expression as DepMap writes it: 1,700 samples in rows, 19,000 genes, and all their digits.
    DepMap,
}

#[derive(Clone, Copy)]
pub enum Step {
    /// A command with its flags, the other tool that does the same job, and the target in the browser.
    Run(&'static str, Option<Peer>, Target),
    /// Sorts, searches, scrolls, opens and saves the table of associations on show.
    Explore,
    /// Writes the report, saves the project and opens it again.
    Keep,
    /// Runs a command until its early findings show, within so many seconds, and then cancels it.
    Glimpse(&'static str, f64),
}

#[derive(Clone, Copy)]
pub enum Peer {
    /// The baseline's subcommand.
    NumPy(&'static str),
    GseaPy,
}

#[derive(Clone, Copy)]
pub enum Target {
    None,
    Seconds(f64),
    TimesFaster(f64),
    MillionRulesASecond(f64),
}

const CTRP: Data = Data::Real(&[
    ("response", "ctrp/auc.csv.gz"),
    ("features", "ctrp/mutations.csv.gz"),
    ("related", "ctrp/related_drugs.csv.gz"),
]);
const CGP_RESPONSE: Data = Data::Real(&[("response", "cgp/ln_ic50.csv.gz")]);
const CGP: Data = Data::Real(&[
    ("response", "cgp/ln_ic50.csv.gz"),
    ("features", "cgp/expression.csv.gz"),
    ("samples", "cgp/samples.csv"),
    ("drugs", "cgp/drugs.csv"),
    ("gene-sets", "gene-sets/c5.bp.v7.1.symbols.gmt.gz"),
]);
const CCLE: Data = Data::Real(&[
    ("response", "ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv"),
    ("features", "ccle/mutations.csv.gz"),
    ("features", "ccle/expression.csv.gz"),
    ("features", "ccle/copy_number.csv.gz"),
    ("samples", "ccle/samples.csv.gz"),
    ("drugs", "ccle/CCLE_NP24.2009_profiling_2012.02.20.csv"),
]);

/// With a seed that nothing was tuned on.
pub fn size(samples: usize, drugs: usize, mutated_genes: usize, expressed_genes: usize) -> Size {
    Size { samples, drugs, mutated_genes, expressed_genes, copy_number_genes: 0, seed: 2027 }
}

pub fn all() -> Vec<Case> {
    let case = |name, data, steps: &[Step]| Case { name, data, sensitive: "low", workers: 2, steps: steps.into() };
    let simulated = |samples, drugs, mutated, expressed| Data::Simulated(size(samples, drugs, mutated, expressed));
    let run = |line| Step::Run(line, None, Target::None);
    let within = |line, seconds| Step::Run(line, None, Target::Seconds(seconds));
    let against = |line, peer, times| Step::Run(line, Some(peer), Target::TimesFaster(times));
    let given_ridge = against("complete --ridge 0.3 --completion-folds 0", Peer::NumPy("complete"), 2.0);
    vec![
        case(
            "ctrp",
            CTRP,
            &[
                against("associate", Peer::NumPy("associate"), 5.0),
                Step::Explore,
                Step::Keep,
                given_ridge,
                run("complete"),
                run("correlate"),
            ],
        ),
        Case { workers: 1, ..case("ctrp, one worker", CTRP, &[run("associate")]) },
        case(
            "cgp response",
            CGP_RESPONSE,
            &[
                within("complete --completion-folds 0", 1.5),
                given_ridge,
                run("complete"),
                within("complete --method lasso-pca --completion-folds 0", 45.0),
            ],
        ),
        Case {
            sensitive: "high",
            ..case("ccle, first findings", CCLE, &[Step::Glimpse("combine --drug PLX4720", 0.5)])
        },
        case(
            "cgp",
            CGP,
            &[
                within("associate", 2.0),
                within("signature", 5.0),
                against("gsea --gsea-components 1", Peer::GseaPy, 20.0),
                run("gsea"),
                run("correlate"),
                run("components"),
                run("drivers"),
                run("compare"),
                run("elastic-net"),
                run("controls"),
            ],
        ),
        Case {
            sensitive: "high",
            ..case(
                "ccle",
                CCLE,
                &[
                    within("pairwise", 1.0),
                    within("combine --drug PLX4720", 10.0),
                    run("optimise-mutations --drug PLX4720"),
                    run("blind-test --drug PLX4720"),
                    run("cutoffs --drug PLX4720"),
                    run("rule --drug PLX4720"),
                    run("combine-all --rule-permutations 100 --rule-repeats 1"),
                ],
            )
        },
        case(
            "small",
            simulated(60, 12, 30, 200),
            &[run("complete"), run("associate"), run("combine --drug Velorinib")],
        ),
        // Its 15 s include loading.
        case("gdsc size", simulated(1_000, 300, 700, 17_000), &[within("associate", 13.0), Step::Explore]),
        Case { workers: 1, ..case("gdsc size, one worker", simulated(1_000, 300, 700, 17_000), &[run("associate")]) },
        case("prism size", simulated(900, 4_500, 700, 0), &[within("associate", 60.0)]),
        Case { workers: 1, ..case("prism size, one worker", simulated(900, 4_500, 700, 0), &[run("associate")]) },
        case(
            "100,000 features",
            simulated(416, 24, 700, 50_000),
            &[
                within("combine --drug Velorinib", 20.0),
                Step::Run("combine --drug Tabrexel", None, Target::MillionRulesASecond(200.0)),
            ],
        ),
        Case {
            workers: 1,
            ..case("100,000 features, one worker", simulated(416, 24, 700, 50_000), &[run("combine --drug Velorinib")])
        },
        case("1,000 samples", simulated(1_000, 100, 700, 2_000), &[run("associate")]),
        case("10,000 samples", simulated(10_000, 100, 700, 2_000), &[run("associate")]),
        case("50,000 features", simulated(416, 24, 700, 50_000), &[run("associate")]),
        case("500,000 features", simulated(416, 24, 700, 500_000), &[run("associate")]),
        case("depmap size", Data::DepMap, &[]),
    ]
}
