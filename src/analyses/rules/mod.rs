//! Boolean rules.

use super::Entry;

task_list!(Rules:);

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
