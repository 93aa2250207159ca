//! What is saved comes back.

use markerlens::analyses::project::is_project;
use markerlens::analyses::{Part, Place, catalogue};
use markerlens::export::{Arrangement, Cell, Chunk, Column, Table, Tone};
use markerlens::settings::Link;
use markerlens::stats::random::generator;
use rand::RngExt;

use super::*;

/// NaN is not equal to itself, but it prints alike.
#[track_caller]
fn assert_alike(one: &impl std::fmt::Debug, other: &impl std::fmt::Debug, what: &str) {
    assert!(format!("{one:?}") == format!("{other:?}"), "{what} differs");
}

#[test]
fn every_analysis_comes_back_whole_in_a_new_session() {
    let (mut lab, later) = (lab(Size { expressed_genes: 100, ..SMALL }), Lab::new());
    lab.inputs.settings.set("no-longer-a-flag", "kept\nall the same");
    let mut work = usual_work(&lab);
    let flags = [("drug", MARKUP), ("feature", example::TRUE_MARKER.gene)];
    for entry in catalogue().into_iter().filter(|entry| entry.place == Place::Detail || entry.live) {
        work.results.extend(
            lab.try_run(entry.command, &flags).map(|found| Outcome::new(entry.command, settings(&flags), found)),
        );
    }
    assert!(work.results.len() > 2);
    work.inputs.files[1].second = true;
    let opened = open(&later, &save(&lab, &work)).unwrap();

    assert_eq!((&opened.settings, &opened.inputs.settings), (&work.settings, &work.inputs.settings));
    assert_eq!((opened.inputs.files.len(), opened.results.len()), (work.inputs.files.len(), work.results.len()));
    for (before, after) in work.inputs.files.iter().zip(&opened.inputs.files) {
        assert_eq!(
            (&before.file.name, before.second, &before.settings),
            (&after.file.name, after.second, &after.settings)
        );
        assert_eq!(contents(&lab, &before.file), contents(&later, &after.file));
    }
    for (before, after) in work.results.iter().zip(&opened.results) {
        let facts = |one: &Outcome| {
            (one.command.clone(), one.settings.clone(), one.findings.headline.clone(), one.findings.parts.len())
        };
        assert_eq!(facts(before), facts(after));
        for parts in before.findings.parts.iter().zip(&after.findings.parts) {
            match parts {
                (Part::Table(before), Part::Table(after)) => {
                    assert_eq!(&TableView { source: before.source, ..after.clone() }, before);
                    assert!(csv(&lab, before) == csv(&later, after), "{} differs", before.file_name);
                }
                (Part::File(label, before), Part::File(same, after)) => {
                    assert_eq!(
                        (label, &before.name, contents(&lab, before)),
                        (same, &after.name, contents(&later, after))
                    );
                }
                (one, other) => assert_alike(one, other, &before.command),
            }
        }
    }
}

#[test]
fn a_scan_searches_sorts_and_links_as_it_did() {
    let (lab, later) = (lab(Size { samples: 400, ..SMALL }), Lab::new());
    let work = work(&lab, &[("associate", &[("fdr", "0.2")])]);
    let opened = open(&later, &save(&lab, &work)).unwrap();
    let (before, after) = (scan_table(&work), scan_table(&opened));
    // A live table computes a few rows by another path than many, which can change the last digits.
    let shown = |lab, table, search, sort| {
        let show = |row: Row| (row.cells.iter().map(Cell::display).collect::<Vec<_>>(), row.link.unwrap());
        rows(lab, table, search, sort).into_iter().map(show).collect::<Vec<_>>()
    };
    for search in ["", "robust", "confounded", "IMG kelvo", "expression =1", "sensitive", "nothing-has-this"] {
        assert_eq!(shown(&lab, before, search, None), shown(&later, after, search, None), "{search}");
    }
    assert!(!shown(&later, after, "confounded", None).is_empty());
    let selection = block_on(after.select(&later.session.job, Query::default())).unwrap();
    let locate = |link| block_on(after.locate(&later.session.job, selection, link)).unwrap();
    assert_eq!(locate(shown(&lab, before, "", None).swap_remove(700).1), Some(700));
    assert_eq!(locate(Link::to("marker")), None);
    let sortable = before.columns.iter().enumerate().filter(|(_, column)| !column.label.is_empty());
    for (index, column) in sortable.filter(|(_, column)| !["direction", "tissue"].contains(&column.name.as_str())) {
        for sort in [(index, false), (index, true)].map(Some) {
            let mut both = [shown(&lab, before, "", sort), shown(&later, after, "", sort)];
            if ["feature", "q", "q_uncorrected"].contains(&column.name.as_str()) {
                // A gene's mutation and its expression have one name, and a live table ties q-values that all but agree.
                both.iter_mut().for_each(|rows| {
                    rows.chunk_by_mut(|a, b| a.0[index] == b.0[index])
                        .for_each(|tied| tied.sort_by_key(|row| row.0.clone()))
                });
            }
            assert!(both[0] == both[1], "by {} {sort:?}", column.name);
        }
    }
}

#[test]
fn saving_what_was_opened_gives_the_same_file() {
    let (lab, later) = (lab(SMALL), Lab::with_workers(1));
    let first = save(&lab, &usual_work(&lab));
    let second = save(&later, &open(&later, &first).unwrap());
    let (one, other) = (open(&lab, &first).unwrap(), open(&lab, &second).unwrap());
    assert!(csv(&lab, scan_table(&one)) == csv(&lab, scan_table(&other)));
    assert!(second == save(&lab, &other));
}

#[test]
fn a_scan_past_the_limit_keeps_its_strongest_rows_and_says_so() {
    let lab = lab(Size { samples: 40, drugs: 260, expressed_genes: 20_000, ..SMALL });
    let work = work(&lab, &[("associate", &[("fdr", "0.5")])]);
    let opened = open(&lab, &save(&lab, &work)).unwrap();
    let (before, after) = (scan_table(&work), scan_table(&opened));
    assert!(before.rows > 5_000_000 && (1_990_000..=2_000_000).contains(&after.rows), "{}", after.rows);
    let told = format!("the {} strongest were kept", markerlens::text::count(after.rows));
    let mut parts = opened.results[0].findings.parts.iter();
    assert!(parts.any(|part| matches!(part, Part::Warning(text) if text.contains(&told))));
    let links = |table: &TableView, search: &str| {
        let selection = block_on(table.select(&lab.session.job, Query { search: search.into(), sort: None })).unwrap();
        let top = block_on(table.page(&lab.session.job, selection, 0..100)).unwrap();
        top.into_iter().map(|row| row.link).collect::<Vec<_>>()
    };
    for search in ["", "confounded"] {
        assert!(!links(before, search).is_empty(), "no row has {search:?}");
        assert!(links(before, search) == links(after, search), "{search}");
    }
}

#[test]
fn a_large_input_comes_back_byte_for_byte() {
    let bytes: Vec<u8> = (0..17_000_000u32).map(|index| (index % 251) as u8).collect();
    let lab = Lab::new().text("../größe.bin", &bytes, &[]).text("empty.csv", "", &[]);
    let opened = open(&lab, &save(&lab, &work(&lab, &[]))).unwrap();
    assert_eq!(opened.inputs.files[0].file.name, "../größe.bin");
    assert!(contents(&lab, &opened.inputs.files[0].file) == bytes);
    assert_eq!(opened.inputs.files[1].file.size, 0);
}

#[test]
fn a_result_of_a_command_that_is_gone_still_opens() {
    let lab = lab(SMALL);
    let work = usual_work(&lab);
    let project = edit_manifest(&save(&lab, &work), |manifest| manifest["results"][1]["command"] = "retired".into());
    let opened = open(&lab, &project).unwrap();
    assert_eq!(opened.results[1].command, "retired");
    assert_eq!(opened.results[1].settings.get("components"), Some("10"));
    assert!(csv(&lab, scan_table(&opened)) == csv(&lab, scan_table(&work)));
}

#[test]
fn a_default_that_has_changed_since_keeps_its_old_value() {
    let lab = lab(SMALL);
    let project = edit_manifest(&save(&lab, &work(&lab, &[("complete", &[])])), |manifest| {
        let seed = &mut manifest["results"][0]["defaults"]["seed"];
        assert_eq!(seed, "1");
        *seed = "42".into();
    });
    assert_eq!(open(&lab, &project).unwrap().results[0].settings, settings(&[("seed", "42")]));
}

#[test]
fn chunks_hold_and_order_any_rows_as_a_table_does() {
    let texts = ["a", "A", "b c", "É", "é", "10", ""];
    let numbers = [0.0, -0.0, 1.0, 2.0, -3.5, 1e-300, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    for seed in 0..60 {
        let random = &mut generator(seed, "chunks", 0);
        let mut pick = |count: usize| random.random_range(0..count);
        let (length, chunk_rows) = (pick(40), 1 + pick(12));
        let mut row = |_| {
            let mut cell = |kinds| match pick(kinds) {
                0 => Cell::Number(numbers[pick(numbers.len())]),
                1 => Cell::Empty,
                2 => Cell::Count(pick(3)),
                3 => Cell::Text(texts[pick(texts.len())].into()),
                _ => Cell::Badge(texts[pick(texts.len())].into(), Tone::New),
            };
            let cells = vec![cell(1), cell(3), cell(5), cell(5)];
            let link =
                (0..pick(3)).fold(Link::to("marker"), |link, flag| link.with(texts[flag], texts[pick(texts.len())]));
            Row { cells, link: (pick(3) > 0).then_some(link) }
        };
        let table = Table::new(vec![Column::new("x", "X"); 4], (0..length).map(&mut row));
        let chunks: Vec<Chunk> = table.rows.chunks(chunk_rows).map(|rows| Chunk::new(4, rows, |_| None)).collect();
        let back: Vec<Row> = chunks.iter().flat_map(|chunk| (0..chunk.rows).map(|row| chunk.row(row))).collect();
        assert_alike(&back, &table.rows, "a row");
        for sort in (0..8).map(|index| Some((index / 2, index % 2 == 1))).chain([None]) {
            for search in ["", "A", "é b", "1"] {
                let order = Arrangement::default().order(&chunks.iter().collect::<Vec<_>>(), search, sort);
                assert_eq!(order, table.order(search, sort), "seed {seed}, {search:?}, {sort:?}");
            }
        }
    }
}

#[test]
fn a_project_is_told_from_data_by_its_name() {
    assert!(["a.markerlens", "A (1).MarkerLens", "a.markerlens.zip"].into_iter().all(is_project));
    assert!(!["markerlens", "markerlens.zip", "a.markerlens.csv", "a.zip"].into_iter().any(is_project));
}
