//! The numerical kernels against SciPy, natively and as the WebAssembly that the workers run.

use markerlens::data::{Assay, BitSet, FeatureSet, Kind};
use markerlens::glds::scan::{Scanner, Subject, Test};
use markerlens::stats::distributions::TTest;
use markerlens::stats::fdr::{FdrCurve, benjamini_hochberg, evidence};
use markerlens::stats::matrix::{
    column_products, invert_positive, product, product_transposed, row_products, transposed_product,
    transposed_product_f32,
};
use markerlens::stats::pca::Pca;
use markerlens::stats::random::generator;
use markerlens::stats::ranks::normalised_ranks;
use nalgebra::DMatrix;
use rand::RngExt;
use serde::de::DeserializeOwned;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn reference<T: DeserializeOwned>(name: &str) -> T {
    let mut all: serde_json::Value = serde_json::from_str(include_str!("reference/core.json")).unwrap();
    serde_json::from_value(all[name].take()).unwrap()
}

fn matrix(name: &str) -> DMatrix<f64> {
    let columns: Vec<Vec<f64>> = reference(name);
    DMatrix::from_vec(columns[0].len(), columns.len(), columns.concat())
}

fn random_matrix(rows: usize, columns: usize, seed: u64) -> DMatrix<f64> {
    let mut random = generator(seed, "matrix", rows);
    DMatrix::from_fn(rows, columns, |_, _| random.random::<f64>() - 0.5)
}

#[test]
fn t_tests_match_scipy_far_into_the_tail() {
    for (freedom, t, expected) in reference::<Vec<(usize, f64, f64)>>("t_tests") {
        let p = TTest::new(freedom).p(t);
        assert!((p / expected - 1.0).abs() < 1e-9, "t = {t} on {freedom}: {p:e} is not {expected:e}");
    }
}

#[test]
fn q_values_match_scipy_in_both_forms() {
    let (p, expected): (Vec<f64>, Vec<f64>) = reference("fdr");
    let curve = FdrCurve::new(p.iter().map(|&p| evidence(p)).collect());
    for ((&p, q), expected) in p.iter().zip(benjamini_hochberg(&p)).zip(expected) {
        assert!((q / expected - 1.0).abs() < 1e-12);
        assert!((curve.q(evidence(p)) / expected - 1.0).abs() < 2e-7);
        assert_eq!(evidence(p) >= curve.threshold(0.05), expected < 0.05);
    }
}

#[test]
fn principal_components_match_an_svd() {
    let scores = Pca::of_all(matrix("response"), 5).scores;
    for (ours, theirs) in scores.column_iter().zip(matrix("scores").column_iter()) {
        assert!((ours - theirs).norm().min((ours + theirs).norm()) < 1e-8 * theirs.norm());
    }
}

#[test]
fn components_of_subsets_match_a_full_decomposition_whatever_the_shape() {
    for (rows, columns) in [(150, 90), (60, 200), (131, 400), (12, 9)] {
        let matrix = random_matrix(rows, columns, 3);
        let without = |step: usize| BitSet::from_fn(columns, |column| !column.is_multiple_of(step));
        let subsets = [2, 3, 4].map(without);
        for (subset, found) in subsets.iter().zip(Pca::new(matrix.clone(), without(3)).components_of(&subsets, 4)) {
            let part = matrix.select_columns(&subset.members().collect::<Vec<_>>());
            let svd = (&part - DMatrix::from_element(rows, 1, 1.0) * part.row_mean()).svd(true, true);
            assert_eq!(found.scores.ncols(), 4);
            let (values, loadings) = (svd.singular_values, svd.v_t.unwrap());
            for (rank, theirs) in svd.u.unwrap().column_iter().take(4).enumerate() {
                let expected = theirs * values[rank] * loadings.row(rank).sum().signum();
                assert!((found.scores.column(rank) - expected).norm() < 1e-8 * values[rank]);
                assert!((found.explained[rank] - values[rank].powi(2) / values.norm_squared()).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn spearman_correlations_with_ties_match_scipy() {
    let ranks = normalised_ranks(&matrix("response").map(f64::round_ties_even));
    assert!((transposed_product(&ranks, &ranks) - matrix("spearman")).amax() < 1e-12);
}

#[test]
fn products_and_inverses_hold_at_awkward_sizes() {
    for (rows, inner, columns) in
        [(1, 1, 1), (3, 70, 5), (67, 129, 33), (130, 17, 131), (101, 515, 7), (9, 3, 1030), (4, 0, 2)]
    {
        let (a, b) = (random_matrix(rows, inner, 1), random_matrix(inner, columns, 2));
        let expected = DMatrix::from_fn(rows, columns, |i, j| (0..inner).map(|k| a[(i, k)] * b[(k, j)]).sum::<f64>());
        for found in [product(&a, &b), transposed_product(&a.transpose(), &b), product_transposed(&a, &b.transpose())] {
            assert!((found - &expected).amax() < 1e-12);
        }
        let single = transposed_product_f32(&a.transpose().map(|value| value as f32), &b.map(|value| value as f32));
        assert!((single.map(f64::from) - &expected).amax() < 1e-4);
        for found in [row_products(&a), column_products(&a.transpose())] {
            assert!((found - product_transposed(&a, &a)).amax() < 1e-12);
        }
        let positive = row_products(&a) + DMatrix::identity(rows, rows);
        assert!(
            (product(&invert_positive(positive.clone()), &positive) - DMatrix::identity(rows, rows)).amax() < 1e-10
        );
    }
}

#[test]
fn models_scanned_together_match_least_squares_on_each_pair() {
    const SAMPLES: usize = 71;
    let (mut responses, mut covariates) = (random_matrix(SAMPLES, 2, 4), random_matrix(SAMPLES, 4, 5));
    (0..SAMPLES).step_by(5).for_each(|sample| responses[(sample, 1)] = f64::NAN);
    covariates[(7, 3)] = f64::NAN;
    let groups: Vec<usize> = (0..SAMPLES).map(|sample| sample % 3).collect();
    let models = [(0, false), (3, false), (0, true), (3, true), (4, false)];
    let subjects = responses.as_slice().chunks(SAMPLES).flat_map(|response| {
        models.map(|(used, within_groups)| Subject {
            response,
            covariates: covariates.columns(0, used).into(),
            within_groups,
        })
    });
    let subjects: Vec<Subject> = subjects.collect();
    let test = Test { normal_scores: false, fewest_carriers: 3 };
    let scanner = Scanner { subjects: &subjects, groups: Some(&groups), test, intervals: false };

    for kind in [Kind::Continuous, Kind::Binary] {
        let of_kind = |&value: &f64| if kind == Kind::Binary { f32::from(value > 0.1) } else { value as f32 + 9.0 };
        let mut values: Vec<f32> = random_matrix(SAMPLES, 12, 6).iter().map(of_kind).collect();
        // A feature with a gap of its own takes another route.
        values[3] = f32::NAN;
        let names = vec![String::new(); 12];
        let set = FeatureSet { assay: Assay::Other, kind, names, samples: SAMPLES, values, sites: Vec::new() };
        let mut tested = 0;
        scanner.scan(&set, &(0..12).collect::<Vec<_>>(), |subject, feature, found| {
            let Subject { response, covariates, within_groups } = &subjects[subject];
            let row = |sample: usize| {
                let means = if *within_groups {
                    (0..3).map(|group| f64::from(groups[sample] == group)).collect()
                } else {
                    vec![1.0]
                };
                let own = [response[sample], set.feature(feature)[sample].into()];
                [&own[..], &means, covariates.row(sample).transpose().as_slice()].concat()
            };
            let rows: Vec<Vec<f64>> =
                (0..SAMPLES).map(row).filter(|row| !row.iter().any(|value| value.is_nan())).collect();
            let all = DMatrix::from_fn(rows.len(), rows[0].len(), |row, column| rows[row][column]);
            let (y, x) = (all.column(0), all.columns_range(1..));
            let inverse = x.tr_mul(&x).try_inverse().unwrap();
            let (fit, freedom) = (&inverse * x.tr_mul(&y), x.nrows() - x.ncols());
            let error = ((y - x * &fit).norm_squared() / freedom as f64 * inverse[(0, 0)]).sqrt();
            assert_eq!(found.samples, rows.len());
            assert!((found.effect - fit[0]).abs() < 1e-9);
            assert!((found.p / TTest::new(freedom).p(fit[0] / error) - 1.0).abs() < 1e-8);
            tested += 1;
        });
        assert_eq!(tested, 12 * subjects.len());
    }
}
