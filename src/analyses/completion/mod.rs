//! Filling a screen's gaps.

use super::Entry;

task_list!(Completion:);

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
