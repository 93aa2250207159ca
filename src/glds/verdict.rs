//! What correction, and what tissue, did to an association.

use serde::{Deserialize, Serialize};

/// An effect that keeps no more than this share of itself has been explained away.
const KEPT_SHARE: f64 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Robust,
    Revealed,
    Confounded,
    Weakened,
    None,
}

impl Verdict {
    pub const ALL: [Self; 5] = [Self::Robust, Self::Revealed, Self::Confounded, Self::Weakened, Self::None];

    /// From whether the association is significant, and its effect, before and after correction.
    pub fn of((before, effect_before): (bool, f64), (after, effect_after): (bool, f64)) -> Self {
        match (before, after) {
            (true, true) => Self::Robust,
            (false, true) => Self::Revealed,
            (true, false) if effect_after / effect_before > KEPT_SHARE => Self::Weakened,
            (true, false) => Self::Confounded,
            (false, false) => Self::None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Robust => "robust",
            Self::Revealed => "revealed",
            Self::Confounded => "confounded",
            Self::Weakened => "weakened",
            Self::None => "none",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TissueReading {
    Holds,
    Explained,
    Inseparable,
}

impl TissueReading {
    /// Compares a hit's effect with its effect and 95% interval among samples of one tissue, where those exist.
    ///
    /// Losing significance is not enough to blame tissue: a marker that defines a cancer type loses it too. The effect
    /// must shrink, and the interval must rule out the effect seen across tissues.
    pub fn of(effect: f64, significant_within: bool, within: Option<(f64, (f64, f64))>) -> Self {
        match within {
            Some((inner, _)) if significant_within && inner * effect > 0.0 => Self::Holds,
            Some((inner, (low, high))) if inner / effect <= KEPT_SHARE && !(low..=high).contains(&effect) => {
                Self::Explained
            }
            _ => Self::Inseparable,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Holds => "holds within tissues",
            Self::Explained => "explained by tissue",
            Self::Inseparable => "cannot be told from tissue",
        }
    }
}
