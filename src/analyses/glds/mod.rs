//! The rest of the GLDS paper: the screen's structure, what drives it, and other corrections.

use super::Entry;

task_list!(Glds:);

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
