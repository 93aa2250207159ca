//! A project of format 1, which every later version must open. Never make it again: add a file for a new format.
//!
//! It holds `complete` and `associate` on a simulated screen, and a made-up result with every other kind of part. The
//! checksums are those of the files as they were before it was saved.

use markerlens::analyses::Part;
use markerlens::export::{Cell, Tone};
use markerlens::settings::Link;
use sha2::{Digest, Sha256};

use super::*;

pub const FORMAT_1: &[u8] = include_bytes!("format-1.markerlens");

fn checksum(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].into()
}

#[test]
fn format_1_gives_back_its_inputs_settings_and_tables() {
    let lab = Lab::new();
    let work = open(&lab, FORMAT_1).unwrap();
    let response = &work.inputs.files[0];
    assert_eq!((work.inputs.files.len(), response.settings.get("sensitive")), (4, Some("low")));
    assert_eq!(checksum(contents(&lab, &response.file)), "c3811349861485db");
    assert_eq!((work.settings.get("fdr"), work.results[0].settings.get("seed")), (Some("0.2"), Some("7")));
    let shape: Vec<_> = work.results.iter().map(|one| (one.command.as_str(), one.findings.parts.len())).collect();
    assert_eq!(shape, [("complete", 8), ("associate", 5), ("retired", 5)]);
    assert!(work.results[1].findings.headline.starts_with("3 associations are significant"));

    let tables = work.results.iter().flat_map(|one| one.findings.tables());
    let checksums: Vec<String> = tables.map(|table| checksum(csv(&lab, table))).collect();
    assert_eq!(checksums, ["14d30cda15a26edb", "eab5c4d288526880", "8c993d069b616386"]);
    let strongest = rows(&lab, scan_table(&work), "", None).swap_remove(0);
    assert_eq!(strongest.cells[2], Cell::Count(72));
    assert_eq!(strongest.cells[10], Cell::Badge("robust".into(), Tone::Good));
    let link = Link::to("marker").with("drug", MARKUP).with("feature", "KELVO1").with("feature-assay", "mutation");
    assert_eq!(strongest.link, Some(link));
}

#[test]
fn format_1_gives_back_every_kind_of_part() {
    let work = open(&Lab::new(), FORMAT_1).unwrap();
    let link = Link::to("marker").with("drug", "Oxarafen").with("feature", "ARVEN5");
    let [words @ .., Part::Figure(figure)] = &work.results[2].findings.parts[..] else { panic!("no figure") };
    let expected = [
        Part::Heading("A heading".into()),
        Part::Text("Some text.".into()),
        Part::Warning("A warning.".into()),
        Part::Links(vec![("A link".into(), link.clone())]),
    ];
    assert_eq!(words, expected);
    let picture = &figure.picture;
    assert_eq!((picture.spots.len(), &picture.spots[4].link, picture.handles[0].value), (31, &Some(link), 5.0));
    let zoom = picture.zoom.clone().unwrap();
    let area = zoom.frame.area;
    let zoomed = zoom.on(markerlens::charts::Area { right: (area.left + area.right) / 2.0, ..area });
    let shows = |label| zoomed.spots.iter().any(|spot| spot.label == label);
    assert!(zoomed.svg.contains("Named") && shows("Point 4") && shows("A bar") && !shows("Point 29"));
    let has_grid = |part: &Part| matches!(part, Part::Figure(figure) if figure.picture.grid.is_some());
    assert!(work.results[0].findings.parts.iter().any(has_grid));
}
