//! The association scan and what explains its hits.

mod general;
mod scan;

use self::general::{EstimateGlds, PrepareGlds};
pub use self::general::{GeneralSensitivity, drug_batches, general_sensitivity, glds_basis};
use self::scan::{ControlFdr, ScanTile};
pub use self::scan::{Detail, Model, Pair, Pairs, Responses, Scan, Shard, Tile, scan};
use super::Entry;

task_list!(Markers: PrepareGlds, EstimateGlds, ScanTile, ControlFdr);

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
