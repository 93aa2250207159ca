//! The association scan and what explains its hits.

use super::Entry;

task_list!(Markers:);

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
