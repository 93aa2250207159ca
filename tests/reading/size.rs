//! Matrices that span many tiles, and input past the limits.

use markerlens::analyses::Block;
use markerlens::read::limits;

use crate::look::{FEATURES, assert_says, gzip, response, screen_of};
use crate::support::Lab;

fn matrix(rows: usize, columns: usize, names: [char; 2], value: impl Fn(usize, usize) -> usize) -> String {
    let mut text: String = (0..columns).map(|column| format!(",{}{column}", names[1])).collect();
    for row in 0..rows {
        text += &format!("\n{}{row}", names[0]);
        (0..columns).for_each(|column| text += &format!(",{}", value(row, column)));
    }
    text
}

#[test]
fn a_large_matrix_arrives_whole_in_either_orientation() {
    let (samples, genes) = (1100, 2300);
    let value = |sample: usize, gene: usize| sample * genes + gene;
    let screened: Vec<usize> = (0..samples).rev().filter(|sample| sample % 11 != 3).collect();
    let names: Vec<String> = screened.iter().map(|sample| format!("S{sample}")).collect();
    for text in [
        matrix(samples, genes, ['S', 'G'], value),
        matrix(genes, samples, ['G', 'S'], |gene, sample| value(sample, gene)),
    ] {
        let lab = screen_of(&names.iter().map(String::as_str).collect::<Vec<_>>()).text("f.csv", text, FEATURES);
        let (blocks, mut gene) = (lab.study().main.blocks, 0);
        for set in blocks.iter().map(|block| lab.fetched(block.set)) {
            assert!(set.values.len() <= Block::MOST_CELLS);
            for (index, name) in set.names.iter().enumerate() {
                assert_eq!(*name, format!("G{gene}"));
                assert!(
                    screened
                        .iter()
                        .zip(set.feature(index))
                        .all(|(&sample, &found)| found == value(sample, gene) as f32)
                );
                gene += 1;
            }
        }
        assert_eq!((gene, blocks.len() > 1), (genes, true));
    }
}

#[test]
fn the_promised_numbers_of_samples_drugs_and_features_load() {
    let lab = response(matrix(20_000, 2, ['S', 'D'], |row, _| row)).setting("orientation", "rows");
    assert_eq!(lab.study().main.samples, 20_000);
    let lab = response(matrix(2, 10_000, ['S', 'D'], |row, column| row + column)).setting("orientation", "rows");
    let study = lab.text("f.csv", matrix(500_000, 2, ['G', 'S'], |row, column| row + column), FEATURES).study();
    assert_eq!((study.main.drugs.len(), study.main.blocks.iter().map(|block| block.features).sum()), (10_000, 500_000));
}

#[test]
fn too_many_samples_or_drugs_are_refused() {
    let tall = matrix(limits::SAMPLES + 1, 2, ['S', 'D'], |row, _| row);
    assert_says(&response(&tall).setting("orientation", "rows").refusal(), "more than 50,000 samples");
    assert_says(&response(&tall).setting("orientation", "columns").refusal(), "more than 20,000 drugs");
}

/// Each of these would unpack to gigabytes, so the test ends only if the refusal comes early.
#[test]
fn packed_input_past_the_limits_is_refused_without_being_read() {
    let header = matrix(0, 5000, ['G', 'S'], |_, _| 0) + "\n";
    let rows = format!("G{}\n", ",0".repeat(5000)).repeat(100);
    let cases = [
        (header.as_str(), rows, 3000, "300,000,000 cells"),
        ("gene,A,B\nG,1,", "1".repeat(1_000_000), 5000, "64 MB in one line"),
        ("gene,A,B\nG,1,2\n", "\n".repeat(1_000_000), 20_000, "the limit"),
    ];
    for (start, piece, pieces, message) in cases {
        let bytes = [gzip(start), gzip(piece).repeat(pieces)].concat();
        assert_says(&Lab::new().text("f.csv.gz", bytes, FEATURES).refusal(), message);
    }
}

#[test]
fn a_stray_cell_far_down_a_sheet_costs_nothing() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "The screen is on the next sheet").unwrap();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["id", "Alfa", "Beta"]).unwrap().write_column(1, 0, ["A", "B", "C", "D"]).unwrap();
    sheet.write_column(1, 1, [1.5, 2.0, 3.0, 4.0]).unwrap().write_column(1, 2, [5, 6, 7, 8]).unwrap();
    sheet.write(1_000_000, 16_000, "x").unwrap();
    assert_eq!(response(book.save_to_buffer().unwrap()).responses(0), "1.5 2 3 4");
}
