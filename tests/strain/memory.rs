//! Work that would not fit in a browser's worker is refused before it starts.

use futures::executor::block_on;
use markerlens::analyses::Study;
use markerlens::analyses::completion::complete;
use markerlens::analyses::markers::Pairs;
use markerlens::jobs::BROWSER_MEMORY;

use crate::quick;
use crate::simulated::Data;
use crate::support::Lab;

/// The estimates go by the shape alone, so the tiny study can claim any. Its tasks still see the tiny data.
fn claiming(samples: usize, drugs: usize, features: usize) -> (Lab, Study) {
    let mut lab = Data::new(1).lab();
    lab.session.job = lab.session.job.with_memory(BROWSER_MEMORY);
    let mut study = lab.study();
    study.main.samples = samples;
    study.main.drugs = (0..drugs).map(|drug| format!("Drug{drug}")).collect();
    study.main.blocks.iter_mut().for_each(|block| block.features = features / 2);
    (lab, study)
}

#[test]
fn work_too_large_for_a_browser_is_refused_with_a_way_out() {
    let cases = [
        ((20_000, 4_000, 10), "fewer drugs", &["complete", "correlate", "components", "controls", "associate"][..]),
        ((60, 4_500, 500_000), "fewer features", &["associate", "compare"]),
        ((10_000, 9, 500_000), "fewer features", &["gsea", "elastic-net", "signature", "pairwise", "combine"]),
    ];
    for ((samples, drugs, features), remedy, commands) in cases {
        let (lab, study) = claiming(samples, drugs, features);
        for command in commands {
            let reason = lab.session.run(command, &study, &quick()).unwrap_err().to_string();
            let says_all = ["2.40 GB", remedy, "command line"].iter().all(|words| reason.contains(words));
            assert!(says_all, "{command}: {reason}");
            lab.session.run(command, &lab.study(), &quick()).unwrap();
        }
    }
}

#[test]
fn the_public_screens_fit_in_a_browser() {
    for (samples, drugs, features) in [(1_000, 300, 17_700), (900, 4_500, 700), (416, 24, 100_000), (10_000, 300, 700)]
    {
        let (lab, study) = claiming(samples, drugs, features);
        let (job, cohort) = (&lab.session.job, &study.main);
        block_on(complete(job, cohort, Default::default())).unwrap();
        block_on(Pairs::of(job, cohort, &Default::default())).unwrap();
    }
}
