//! Every feature against a drug's responders, one at a time.

use super::{Confusion, Library, Marker, Outcome};
use crate::data::BitSet;

/// The table of each feature, over the samples in which it was assayed. Too few carriers or non-carriers give none.
pub fn tables(library: &Library, (responders, among): (&BitSet, &BitSet), fewest: usize) -> Vec<Option<Confusion>> {
    let classes = [among.intersection(responders), among.difference(responders)];
    let [tp, fp] = classes.each_ref().map(|class| {
        let mut counts = vec![0; library.rows.len()];
        library.rows.add_counts(0, class, 1, &mut counts);
        counts
    });
    let sizes = classes.each_ref().map(BitSet::count);
    let tables = library.features.iter().map(|feature| {
        let unknown = library.measurements[feature.measurement as usize].unknown.as_ref();
        let assayed = |class: usize| sizes[class] - unknown.map_or(0, |unknown| unknown.count_shared(&classes[class]));
        let row = feature.row as usize;
        testable(Confusion::from_calls(tp[row] as usize, fp[row] as usize, (assayed(0), assayed(1))), fewest)
    });
    tables.collect()
}

/// One of [`tables`].
pub fn table(library: &Library, marker: &Marker, outcome: &Outcome, fewest: usize) -> Option<Confusion> {
    let truth = library.truth(marker);
    testable(Confusion::of(&truth.yes, &outcome.responders, &outcome.measured.intersection(&truth.decided())), fewest)
}

fn testable(table: Confusion, fewest: usize) -> Option<Confusion> {
    let varies = (table.tp + table.fp).min(table.fn_ + table.tn) >= fewest;
    (varies && (table.tp + table.fn_).min(table.fp + table.tn) > 0).then_some(table)
}

/// The paper's words for the direction of an association.
pub fn relation(table: Confusion) -> &'static str {
    if table.balanced_accuracy() >= 0.5 { "co-occurring" } else { "mutually exclusive" }
}
