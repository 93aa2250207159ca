//! The association table on screen: paged, sorted and searched, it agrees with its download.

use futures::executor::block_on;
use markerlens::analyses::tables::Query;
use markerlens::export::{Cell, CsvWriter, Row, Table};

use crate::support::{Csv, Lab};
use crate::{SMALL, simulated};

#[test]
fn every_sort_and_search_lists_the_downloaded_rows_in_order() {
    let lab = simulated(Lab::new(), SMALL, |_, text| text);
    let findings = lab.run("associate", &[]);
    let (view, job) = (findings.tables().next().unwrap(), &lab.session.job);
    let list = |search: &str, sort| -> Vec<Row> {
        let selection = block_on(view.select(job, Query { search: search.into(), sort })).unwrap();
        let rows = block_on(view.page(job, selection, 0..usize::MAX)).unwrap();
        if let Some(last) = rows.last() {
            assert_eq!(
                block_on(view.locate(job, selection, last.link.clone().unwrap())).unwrap(),
                Some(rows.len() - 1)
            );
        }
        rows
    };

    let lines =
        |table: Csv| table.rows.iter().map(|row| row.as_slice().to_string()).collect::<std::collections::BTreeSet<_>>();
    let on_screen = CsvWriter::table(&Table::new(view.columns.clone(), list("", None)));
    assert_eq!(lines(Csv::parse(&on_screen[..])), lines(lab.csv(&findings, "associations.csv")));
    assert_eq!(list("", None).len(), view.rows);

    for (index, column) in view.columns.iter().enumerate().take(10).filter(|column| !column.1.label.is_empty()) {
        for descending in [false, true] {
            let mut cells: Vec<Cell> =
                list("", Some((index, descending))).into_iter().map(|mut row| row.cells.swap_remove(index)).collect();
            let filled = cells.iter().take_while(|cell| **cell != Cell::Empty).count();
            assert!(cells.drain(filled..).all(|cell| cell == Cell::Empty), "blanks come last");
            let in_order = |a: &Cell, b: &Cell| match (a, b) {
                (Cell::Number(a), Cell::Number(b)) => *a <= b + 1e-5 * b.abs(),
                (Cell::Count(a), Cell::Count(b)) => a <= b,
                _ => a.display().to_lowercase() <= b.display().to_lowercase(),
            };
            assert!(
                cells.is_sorted_by(|a, b| if descending { in_order(b, a) } else { in_order(a, b) }),
                "{}",
                column.name
            );
        }
    }

    let found = list("ROBUST kelvo mutation", None);
    assert_eq!(found.iter().map(|row| row.cells[0].display()).collect::<Vec<_>>(), ["Velorinib"]);
    assert!(list("no such thing", None).is_empty());
}

#[test]
fn a_control_moves_out_and_back_by_its_link() {
    let lab = simulated(Lab::new(), SMALL, |_, text| text);
    let (study, job, mut settings) = (lab.study(), &lab.session.job, Default::default());
    let mut roles = Vec::new();
    for _ in 0..3 {
        let findings = lab.session.run("controls", &study, &settings).unwrap();
        let view = findings.tables().next().unwrap();
        let selection = block_on(view.select(job, Query::default())).unwrap();
        let last = block_on(view.page(job, selection, 0..100)).unwrap().pop().unwrap();
        roles.push(last.cells[3].display());
        markerlens::settings::Settings::apply(&mut settings, &last.link.unwrap());
    }
    assert_eq!(roles, ["unrelated", "barred by you", "unrelated"]);
}
