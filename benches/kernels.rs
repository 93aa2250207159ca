//! Times the hot loops alone, as release WebAssembly in a Web Worker. `./dev bench kernels` runs it.
#![cfg(target_arch = "wasm32")]

use std::hint::black_box;

use js_sys::Date;
use markerlens::stats::matrix::{
    Panels, column, invert_positive, row_products, transposed_product, transposed_product_f32,
};
use markerlens::stats::random::generator;
use markerlens::text::number;
use nalgebra::DMatrix;
use rand::RngExt;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn noise(rows: usize, columns: usize) -> DMatrix<f64> {
    let mut random = generator(2027, "kernel", rows);
    DMatrix::from_fn(rows, columns, |_, _| random.random::<f64>() - 0.5)
}

/// The second of two spells counts, as the browser optimises during the first.
fn time(name: &str, operations: usize, work: &mut dyn FnMut()) {
    let [_, milliseconds] = [(); 2].map(|()| {
        let (began, mut calls) = (Date::now(), 0.0);
        while Date::now() - began < 500.0 {
            work();
            calls += 1.0;
        }
        (Date::now() - began) / calls
    });
    console_log!("| {name} | {} | {} |", number(milliseconds), number(operations as f64 / milliseconds / 1e6));
}

#[wasm_bindgen_test]
fn kernels() {
    console_log!("| Kernel | ms | GFLOP/s |\n|---|--:|--:|");
    let (a, b) = (noise(1000, 360), noise(1000, 256));
    time("f64 product, 360 × 1,000 × 256", 2 * a.len() * b.ncols(), &mut || {
        _ = black_box(transposed_product(&a, &b))
    });
    let [a, b] = [a, b].map(|matrix| matrix.map(|value| value as f32));
    time("f32 product, the same", 2 * a.len() * b.ncols(), &mut || _ = black_box(transposed_product_f32(&a, &b)));

    let (columns, mut panels, mut target) = (noise(900, 304), Panels::new(900, 304), vec![0.0; 900]);
    (0..columns.ncols()).for_each(|index| panels.push(column(&columns, index)));
    let mut project = || panels.add_projections(black_box(&mut target), 1.0, column(&columns, 0));
    time("A vector onto 304 columns of 900, and back", 4 * columns.len(), &mut project);

    let positive = row_products(&noise(265, 600));
    time("Inverse, 265", 265usize.pow(3), &mut || _ = black_box(invert_positive(positive.clone())));
}
