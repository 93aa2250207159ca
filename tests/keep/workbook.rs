//! Tables as xlsx, read back by another library than wrote them.

use calamine::{Data, Reader, Xlsx};
use markerlens::export::{Cell, Column, xlsx};
use markerlens::row;

use super::*;

fn read(bytes: &[u8]) -> Xlsx<Cursor<&[u8]>> {
    Xlsx::new(Cursor::new(bytes)).unwrap()
}

#[test]
fn a_workbook_holds_the_table_with_numbers_as_numbers_and_no_formula() {
    let lab = lab(SMALL);
    let work = work(&lab, &[("associate", &[])]);
    let table = scan_table(&work);
    let workbook = block_on(table.workbook(&lab.session.job)).unwrap();
    assert_eq!((workbook.file.name.as_str(), workbook.note), ("associations.xlsx", None));
    let bytes = contents(&lab, &workbook.file);
    let sheet = read(&bytes).worksheet_range("Table").unwrap();
    let header = table.columns.iter().map(|column| Data::String(column.name.clone())).collect();
    let data = |cell: Cell| match cell {
        Cell::Empty => Data::Empty,
        Cell::Text(text) | Cell::Badge(text, _) => Data::String(text),
        Cell::Count(count) => Data::Float(count as f64),
        Cell::Number(number) => Data::Float(number),
    };
    let body = rows(&lab, table, "", None).into_iter().map(|row| row.cells.into_iter().map(data).collect());
    let expected: Vec<Vec<Data>> = [header].into_iter().chain(body).collect();
    assert!(sheet.rows().eq(expected.iter().map(Vec::as_slice)));
    assert!([FORMULA, MARKUP].iter().all(|name| sheet.rows().any(|row| row[0] == **name)));
    assert!(read(&bytes).worksheet_formula("Table").unwrap().is_empty());

    let mut xml = String::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    assert!(xml.contains(r#"<pane ySplit="1""#) && xml.contains(r#"state="frozen""#));
}

#[test]
fn odd_cells_and_a_cut_are_told() {
    let columns = ["a", "", "b", "c", "d"].map(|name| Column::new(name, "Label"));
    let row = row![f64::NAN, "only on screen", f64::NEG_INFINITY, "é".repeat(40_000), 5e-324];
    let bytes = xlsx::workbook(&columns, &[&row], 3_000_000).unwrap();
    let sheet = read(&bytes).worksheet_range("First 1 rows only").unwrap();
    let long = Data::String("é".repeat(32_766) + "…");
    assert!(sheet.rows().nth(1).unwrap() == [Data::Empty, Data::String("-inf".into()), long, Data::Float(5e-324)]);
    assert!(
        read(&bytes).worksheet_range("Note").unwrap()[(0, 0)].to_string().contains("1 of the table's 3,000,000 rows")
    );
    assert_eq!((xlsx::most_rows(&columns), xlsx::most_rows(&columns[..1])), (500_000, 1_048_575));
}

#[test]
fn more_columns_than_excel_has_point_to_the_csv() {
    let error = xlsx::workbook(&vec![Column::new("a", "A"); 16_385], &[], 0).unwrap_err();
    assert!(error.to_string().contains("as CSV"), "{error}");
}
