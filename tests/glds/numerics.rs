//! The solver, the eigenvector updates, clustering, the rank-sum test and enrichment, each against a reference.

use markerlens::stats::clustering::leaf_order;
use markerlens::stats::distributions::overlap_p;
use markerlens::stats::elastic_net::{Fit, Moments, Penalty, Scatter, Solver, Subset, tune};
use markerlens::stats::enrichment::{Ranking, SetIndex, Significance};
use markerlens::stats::random::{folds, generator};
use markerlens::stats::spectrum::Spectrum;
use markerlens::stats::summary::{correlation, mean};
use markerlens::stats::wilcoxon::rank_sum;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use serde_json::Value;

use crate::reference::{assert_within, field, matrix, numerics};
use crate::support::assert_close;

fn penalty(case: &Value) -> Penalty {
    Penalty { alpha: field(case, "alpha"), unpenalised: field(case, "unpenalised"), tolerance: 1e-24, ..Penalty::LASSO }
}

fn coefficients(fit: &Fit, columns: usize) -> Vec<f64> {
    let mut all = vec![0.0; columns];
    all[0] = fit.intercept;
    fit.weights.iter().for_each(|&(column, weight)| all[column + 1] = weight);
    all
}

pub fn noise(rows: usize, columns: usize, seed: usize) -> DMatrix<f64> {
    let mut random = generator(0, "noise", seed);
    DMatrix::from_fn(rows, columns, |_, _| random.random::<f64>() - 0.5)
}

#[test]
fn the_solver_agrees_with_glmnet_along_the_path() {
    for case in numerics("elastic_net").as_array().unwrap() {
        let data = matrix(case, "data");
        let (lambdas, explained): (Vec<f64>, Vec<f64>) = (field(case, "lambdas"), field(case, "explained"));
        for moments in [&Scatter::of(&data) as &dyn Moments, &Subset::without(&data, &[])] {
            let mut solver = Solver::new(moments, penalty(case));
            let grid = &solver.grid()[..lambdas.len()];
            assert_within(grid, &lambdas, 1e-9);
            let fits: Vec<Fit> = grid.iter().map(|&lambda| solver.solve(lambda)).collect();
            assert_within(&fits.iter().map(|fit| fit.explained).collect::<Vec<_>>(), &explained, 1e-9);
            for (fit, expected) in fits.iter().step_by(10).zip(field::<Vec<Vec<f64>>>(case, "every_tenth_fit")) {
                assert_within(&coefficients(fit, data.ncols()), &expected, 1e-7);
            }
        }
    }
}

#[test]
fn cross_validation_agrees_with_glmnet_on_narrow_and_wide_data() {
    for case in numerics("elastic_net").as_array().unwrap() {
        let (data, expected) = (matrix(case, "data"), field::<Vec<f64>>(case, "errors"));
        // Constant columns change no fit, and make wide data wide enough to be solved from its rows.
        let padding = if data.ncols() > data.nrows() { 600 } else { 3 };
        for data in [data.clone(), data.clone().insert_columns(data.ncols() - 1, padding, 0.7)] {
            let tuning = tune(&data, penalty(case), &field::<Vec<usize>>(case, "folds"));
            let errors: Vec<f64> = (0..tuning.path.len()).map(|step| tuning.error(step)).collect();
            assert_within(&errors, &expected[..errors.len()], 1e-7);
            assert!(expected.iter().all(|&error| error >= expected[tuning.best()]));
        }
    }
}

#[test]
fn held_out_predictions_do_not_flatter_noise() {
    let score = |seed| {
        let data = noise(60, 101, seed);
        let tuning = tune(&data, Penalty { alpha: 0.5, ..Penalty::LASSO }, &folds(60, 10, &mut generator(0, "", seed)));
        correlation(&tuning.held_out(), data.column(100).as_slice())
    };
    assert!(mean(&(0..20).map(score).collect::<Vec<_>>()) < 0.0);
}

#[test]
fn a_constant_response_is_fitted_by_its_value() {
    let data = noise(12, 3, 0).insert_column(3, 4.2);
    let tuning = tune(&data, Penalty::LASSO, &folds(12, 4, &mut generator(0, "", 0)));
    assert_within(&tuning.held_out(), &[4.2; 12], 1e-12);
}

#[test]
fn updated_eigenvectors_still_diagonalise_the_matrix() {
    let scatter = |rows, seed| noise(rows, 25, seed).tr_mul(&noise(rows, 25, seed));
    // Full rank, deficient rank, and one eigenvalue throughout.
    for (seed, mut symmetric) in [scatter(60, 1), scatter(6, 2), DMatrix::identity(25, 25)].into_iter().enumerate() {
        let mut spectrum = Spectrum::new(symmetric.clone());
        for step in 0..100 {
            let change = noise(25, 1, 100 * seed + step).column(0) * 10f64.powi(1 - (step % 14) as i32);
            spectrum.add_cross(step % 25, &change);
            for (other, value) in change.iter().enumerate() {
                symmetric[(step % 25, other)] += value;
                symmetric[(other, step % 25)] += value;
            }
            let Spectrum { values, vectors } = &spectrum;
            let rebuilt = vectors * DMatrix::from_diagonal(&DVector::from_vec(values.clone())) * vectors.transpose();
            assert_within(rebuilt.as_slice(), symmetric.as_slice(), 1e-9);
            assert_within(vectors.tr_mul(vectors).as_slice(), DMatrix::identity(25, 25).as_slice(), 1e-10);
        }
    }
}

#[test]
fn every_cluster_of_hclust_is_unbroken_in_the_leaf_order() {
    let case = numerics("clustering");
    let order = leaf_order(&matrix(&case, "values"));
    assert_eq!(order.len(), 14);
    for (clusters, cut) in (2..).zip(field::<Vec<Vec<f64>>>(&case, "cuts")) {
        assert_eq!(order.chunk_by(|&a, &b| cut[a] == cut[b]).count(), clusters);
    }
    assert_eq!(leaf_order(&DMatrix::zeros(3, 1)), [0]);
}

#[test]
fn the_rank_sum_test_agrees_with_r() {
    for case in numerics("wilcoxon").as_array().unwrap() {
        let (first, second): (Vec<f64>, Vec<f64>) = (field(case, "first"), field(case, "second"));
        let test = rank_sum(&first, &second);
        assert_close(test.auc * (first.len() * second.len()) as f64, field(case, "u"), 1e-12);
        assert_close(test.p, field(case, "p"), 1e-10);
    }
    assert!(rank_sum(&[1.0, 1.0], &[1.0]).p.is_nan() && rank_sum(&[], &[1.0, 2.0]).p.is_nan());
}

#[test]
fn the_chance_of_an_overlap_is_that_of_counting() {
    // Of the 20 ways to draw 3 of 6, one has all of 3 marked things and nine have two.
    let p = [0, 1, 2, 3].map(|shared| overlap_p(6, [3, 3], shared));
    assert_within(&p, &[1.0, 19.0 / 20.0, 10.0 / 20.0, 1.0 / 20.0], 1e-12);
}

#[test]
fn enrichment_scores_and_leading_edges_agree_with_gseapy() {
    let case = numerics("enrichment");
    let (correlations, sets): (Vec<f64>, Vec<Vec<u32>>) = (field(&case, "correlations"), field(&case, "sets"));
    let scores = SetIndex::new(correlations.len(), &sets).scores(&correlations);
    assert_within(&scores, &field::<Vec<f64>>(&case, "scores"), 1e-8);
    let ranking = Ranking::new(&correlations);
    for ((set, &score), expected) in sets.iter().zip(&scores).zip(field::<Vec<Vec<usize>>>(&case, "edges")) {
        let edge = ranking.leading_edge(set, score);
        let peak = edge.last().unwrap();
        assert_close(if score < 0.0 { peak.before } else { peak.after }, score, 1e-7);
        let mut genes: Vec<usize> = edge.iter().map(|hit| hit.gene).collect();
        genes.sort_unstable();
        assert_eq!(genes, expected);
    }
}

#[test]
fn normalised_scores_and_their_fdr_agree_with_gseapy() {
    let case = numerics("enrichment");
    let (scores, nulls): (Vec<f64>, Vec<Vec<f32>>) = (field(&case, "scores"), field(&case, "nulls"));
    let significance = Significance::new(&scores, nulls.iter().map(Vec::as_slice));
    assert_within(&significance.nes, &field::<Vec<f64>>(&case, "nes"), 1e-7);
    // A permuted score in the same bin as a real one counts against it, which here is a step of about 0.001.
    assert_within(&significance.fdr_by_sign(), &field::<Vec<f64>>(&case, "fdr"), 3e-3);
    for (set, plain) in field::<Vec<f64>>(&case, "p").into_iter().enumerate() {
        let alike = nulls.iter().filter(|nulls| (nulls[set] < 0.0) == (scores[set] < 0.0)).count() as f64;
        assert_close(significance.p[set], (plain * alike + 1.0) / (alike + 1.0), 1e-12);
    }
}
