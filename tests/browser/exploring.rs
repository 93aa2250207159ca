//! Tables, charts and the side pane.

use markerlens::example::{REVEALED, TRUE_MARKER};
use serde_json::json;

use crate::page::Page;
use crate::support::Csv;

const TABLE: &str = ".panel .table[data-file='associations.csv']";
const VOLCANO: &str = "figure[data-file='volcano_mutation.svg']";

fn scanned() -> Page {
    let page = Page::with_example();
    page.click("button", "Find markers");
    page.headline(".panel");
    page
}

fn column(page: &Page, number: usize) -> Vec<String> {
    page.wait_for(&format!("{TABLE}[aria-busy=false]"));
    page.texts(&format!("{TABLE} td:nth-child({number})"))
}

#[test]
fn a_long_table_scrolls_to_its_end_and_sorts_and_searches() {
    let page = scanned();
    let saved = Csv::parse(&page.download_table("associations.csv")[..]);
    assert!(saved.rows.len() > 200_000);
    page.click(&format!("{TABLE} th button"), "Drug");
    page.wait_for(&format!("{TABLE}[aria-busy=false] th[aria-sort=ascending]"));
    let drugs = || saved.records().map(|row| row.text("drug"));
    assert_eq!(column(&page, 1)[0], drugs().min().unwrap());

    page.script(&format!("$({:?}).scrollTop = 1e9", format!("{TABLE} .scroller")));
    page.wait_for(&format!("{TABLE} tr[aria-rowindex='{}'][tabindex]", saved.rows.len() + 1));
    assert_eq!(column(&page, 1), [drugs().max().unwrap(); 12]);

    page.click(&format!("{TABLE} .chip"), "revealed");
    page.type_into(&format!("{TABLE} input"), &format!(" {}", REVEALED.drug.to_lowercase()));
    page.wait_until(&format!(
        "$$({:?}).every((cell) => cell.textContent === {:?})",
        format!("{TABLE} td:first-child"),
        REVEALED.drug
    ));
    assert!(column(&page, 2).contains(&REVEALED.gene.to_string()));
}

#[test]
fn a_row_and_its_point_select_each_other_and_back_undoes_it() {
    let page = scanned();
    page.type_into(&format!("{TABLE} input"), &format!("{} {} mutation", TRUE_MARKER.gene, TRUE_MARKER.drug));
    page.wait_until(&format!("$$({:?}).length === 1", format!("{TABLE}[aria-busy=false] tbody tr")));
    page.click(&format!("{TABLE} tbody tr"), TRUE_MARKER.gene);
    assert!(page.headline(".detail").contains(&format!("more sensitive to {}", TRUE_MARKER.drug)));
    assert!(!page.script("return location.href").as_str().unwrap().contains(TRUE_MARKER.gene));

    page.move_mouse(&format!("{VOLCANO} .ring"), &[(0, 0)], false);
    assert!(page.text(&format!("{VOLCANO} .mark span")).starts_with(TRUE_MARKER.gene));
    page.wait_for(&format!("{TABLE} tr.pointed.selected"));

    page.post("/back", json!({}));
    page.wait_until("!$('.detail')");
    page.post("/back", json!({}));
    page.wait_for(".data");
    page.post("/forward", json!({}));
    assert!(page.headline(".panel").contains("significant"));
}

#[test]
fn a_chart_zooms_and_downloads_as_svg_and_png() {
    let page = scanned();
    let svg = || {
        page.click(&format!("{VOLCANO} button"), "SVG");
        String::from_utf8(page.take_download("volcano_mutation.svg")).unwrap()
    };
    let whole = svg();
    assert!(whole.contains("<text") && whole.contains("lower is more sensitive") && whole.contains(TRUE_MARKER.gene));
    page.move_mouse(&format!("{VOLCANO} .picture"), &[(60, 60), (120, 110)], true);
    page.wait_for(&format!("{VOLCANO} header button:first-of-type:not([hidden])"));
    assert!(!svg().contains(TRUE_MARKER.gene));
    page.click(&format!("{VOLCANO} button"), "Zoom out");
    assert_eq!(svg(), whole);

    page.click(&format!("{VOLCANO} button"), "PNG");
    let png = png::Decoder::new(std::io::Cursor::new(page.take_download("volcano_mutation.png"))).read_info().unwrap();
    assert!(png.info().width >= 2000);
}
