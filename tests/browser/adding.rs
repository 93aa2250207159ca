//! The ways in for a file.

use crate::page::{Page, SMALL, simulate};

#[test]
fn a_damaged_archive_is_named_and_the_files_beside_it_still_load() {
    let (page, folder) = (Page::open(), tempfile::tempdir().unwrap());
    let (mut paths, damaged) = (simulate(SMALL, folder.path()), folder.path().join("damaged.zip"));
    std::fs::write(&damaged, b"PK\x03\x04 and nothing more").unwrap();
    paths.insert(1, damaged);
    page.load(&paths, "low");
    assert!(page.texts(".message").iter().any(|message| message.contains("damaged.zip")));
    assert_eq!(page.texts(".card:not(.problem)").len(), paths.len() - 1);
}

#[test]
fn a_pasted_table_and_a_dropped_file_are_read() {
    let page = Page::open();
    page.script(
        r"const rows = (separator, value) => Array.from({ length: 20 }, (_, row) => ['S' + row, value(row, 2), value(row, 3)].join(separator));
          const clipboardData = new DataTransfer(), dataTransfer = new DataTransfer();
          clipboardData.setData('text/plain', ['sample\tDrugA\tDrugB', ...rows('\t', (row, k) => Math.sin(row * k).toFixed(3))].join('\n'));
          document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
          dataTransfer.items.add(new File([['sample,BRAF,KRAS', ...rows(',', (row, k) => +(row % k === 0))].join('\n')], 'mutations.csv'));
          document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));",
    );
    page.wait_until("$$('.description').length === 2");
    assert!(page.texts(".description").iter().all(|description| description.contains("20 samples")));
}
