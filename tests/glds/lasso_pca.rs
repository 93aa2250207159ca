//! The authors' completion.

use markerlens::completion::lasso_pca::{PathEnd, complete};
use markerlens::completion::validation::{HeldOut, Hiding, Split};
use nalgebra::DMatrix;

use crate::numerics::noise;
use crate::reference::{assert_within, matrix, numerics};
use crate::support::{Csv, shared};

#[test]
fn it_follows_the_procedure_run_in_r() {
    let case = numerics("lasso_pca");
    let (completed, trace) = complete(&matrix(&case, "measured"), PathEnd::Published, &|_| ());
    println!(
        "{} {}",
        (&completed - matrix(&case, "completed")).amax(),
        (&completed - matrix(&case, "completed")).norm()
    );
    assert_within(completed.as_slice(), matrix(&case, "completed").as_slice(), 0.02);
    assert!(trace.len() == 50 && trace[49] < trace[0]);
}

#[test]
fn odd_screens_are_filled_and_keep_their_measurements() {
    for (seed, (samples, drugs)) in [(5, 1), (2, 3), (5, 4), (8, 30), (40, 3)].into_iter().enumerate() {
        let mut measured = noise(samples, drugs, seed);
        measured.column_mut(drugs / 2).fill(7.0);
        (0..drugs).for_each(|drug| measured[(drug % samples, drug)] = f64::NAN);
        let (completed, _) = complete(&measured, PathEnd::Early, &|share| assert!((0.0..1.001).contains(&share)));
        for (&before, &after) in measured.iter().zip(&completed) {
            assert!(if before.is_nan() { after.abs() < 8.0 } else { before == after }, "{samples} × {drugs}");
        }
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn it_reaches_the_authors_accuracy_on_cgp() {
    let file = Csv::read(&shared("cgp/ln_ic50.csv.gz"));
    let cell = |row: usize, drug: usize| file.rows[row][drug + 1].parse().unwrap_or(f64::NAN);
    let measured = DMatrix::<f64>::from_fn(file.rows.len(), file.header.len() - 1, cell);
    let split = Split::new(measured.shape(), Hiding::Cells, 8, 1, "validation");
    let fold = split.predict(&measured, 0, |shown, _| complete(shown, PathEnd::Early, &|_| ()).0);
    let error = HeldOut::gather(measured.shape(), [&fold].into_iter()).pooled(&measured).rmse;
    assert!(error <= 1.55, "{error}");
}
