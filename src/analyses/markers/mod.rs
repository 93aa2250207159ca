//! The association scan and what explains its hits.

mod associate;
mod associations;
mod controls;
mod general;
mod keeping;
mod marker;
mod order;
mod overview;
mod robustness;
mod rows;
mod samples;
mod scan;
mod tally;
mod tile;

pub use self::associate::Associate;
use self::associate::DescribeAssociations;
pub use self::associations::{Associations, Glance, associations};
use self::controls::{Controls, DescribeControls};
use self::general::{EstimateGlds, PrepareGlds};
pub use self::general::{GeneralSensitivity, drug_batches, general_sensitivity, glds_basis};
pub use self::keeping::AssociationPart;
use self::keeping::FindFloor;
pub use self::marker::marker_link;
use self::marker::{DescribeMarker, FindMarker, Marker};
pub use self::order::OrderAssociations;
use self::overview::DrawOverview;
use self::robustness::VaryCorrection;
pub use self::rows::{AssociationRows, SaveAssociations, save_associations, verdict_badge};
use self::scan::ControlFdr;
pub use self::scan::{Detail, Model, Pair, Pairs, Responses, Scan, Shard, Tile, scans};
use self::tally::TallyPart;
use self::tile::ScanTile;
use super::Entry;

task_list!(
    Markers: PrepareGlds,
    EstimateGlds,
    ScanTile,
    ControlFdr,
    TallyPart,
    DrawOverview,
    DescribeAssociations,
    OrderAssociations,
    AssociationRows,
    SaveAssociations,
    FindFloor,
    FindMarker,
    VaryCorrection,
    DescribeMarker,
    DescribeControls,
);

pub(super) fn entries() -> Vec<Entry> {
    vec![Entry::of::<Associate>(), Entry::of::<Controls>(), Entry::of::<Marker>()]
}
