//! The settings of the correction and of the scan.

use serde::{Deserialize, Serialize};

use super::scan::Test;
use super::{ControlRules, Edits};
use crate::Result;
use crate::completion::Method;
use crate::settings::{Choice, Control, Field, Fields, Source};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    #[default]
    Calibrated,
    Paper,
}

impl Choice for Preset {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] =
        &[(Self::Calibrated, "calibrated", "Calibrated"), (Self::Paper, "paper", "As in the paper")];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ControlSettings {
    pub method: Method,
    pub components: usize,
    pub exclude_nearest: Option<usize>,
    pub barred: Vec<String>,
    pub allowed: Vec<String>,
}

impl Default for ControlSettings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            components: 10,
            exclude_nearest: None,
            barred: Vec::new(),
            allowed: Vec::new(),
        }
    }
}

impl Fields for ControlSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let components = "How many principal components of a drug's negative controls stand for general sensitivity.";
        let nearest = "How many of a drug's most correlated drugs are kept out of its controls. Blank is 15% of the \
                       drugs; the paper's preset takes 20 from 100 drugs up, and 100 from 400 up.";
        let barred = "Drugs kept out of the controls: \"A\" for every drug, or \"A => B\" for drug B alone.";
        let allowed =
            "Drugs made controls although related or correlated: \"A\" for every drug, or \"A => B\" for drug B alone.";
        vec![
            Field::new("components", "Components", components, &mut self.components).range(1.0, 50.0),
            Field::new("exclude-nearest", "Nearest drugs excluded", nearest, &mut self.exclude_nearest),
            self.method.field(),
            Field::new("bar-control", "Barred controls", barred, &mut self.barred).control(Control::List(Source::Drug)),
            Field::new("allow-control", "Allowed controls", allowed, &mut self.allowed)
                .control(Control::List(Source::Drug)),
        ]
    }
}

impl ControlSettings {
    /// These settings for a screen of these drugs.
    pub fn rules(&self, drugs: &[String]) -> Result<ControlRules> {
        Ok(ControlRules {
            nearest: self.exclude_nearest.unwrap_or((drugs.len() * 15 + 50) / 100),
            barred: Edits::parse(&self.barred, drugs)?,
            allowed: Edits::parse(&self.allowed, drugs)?,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ScanSettings {
    pub preset: Preset,
    pub fdr: f64,
    pub fewest_carriers: Option<usize>,
    controls: ControlSettings,
}

impl Default for ScanSettings {
    fn default() -> Self {
        Self { preset: Preset::default(), fdr: 0.05, fewest_carriers: None, controls: ControlSettings::default() }
    }
}

impl Fields for ScanSettings {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let preset = "Calibrated tests measured values by their ranks, and stays silent on shuffled data. The paper's \
                      t-test on completed values finds hits even there.";
        let fdr = "The share of hits that may be false, within each kind of feature.";
        let carriers = "A feature is tested when this many samples have it and this many lack it. Blank is 3, or 6 for the paper's preset.";
        let mut fields = vec![
            Field::new("preset", "Preset", preset, &mut self.preset),
            Field::new("fdr", "False discovery rate", fdr, &mut self.fdr).range(1e-6, 0.5),
            Field::new("fewest-carriers", "Fewest carriers", carriers, &mut self.fewest_carriers).range(1.0, 100_000.0),
        ];
        fields.extend(self.controls.fields());
        fields
    }
}

impl ScanSettings {
    pub fn test(&self) -> Test {
        let calibrated = self.preset == Preset::Calibrated;
        Test {
            normal_scores: calibrated,
            fewest_carriers: self.fewest_carriers.unwrap_or(if calibrated { 3 } else { 6 }),
        }
    }

    /// The settings of the correction, with the preset's defaults for a screen of this many drugs.
    pub fn controls(&self, drugs: usize) -> ControlSettings {
        // The paper excludes 20 of CGP's 138 drugs and 100 of CTRP's 481.
        let published = match (self.preset, drugs) {
            (Preset::Paper, 400..) => Some(100),
            (Preset::Paper, 100..) => Some(20),
            _ => None,
        };
        ControlSettings { exclude_nearest: self.controls.exclude_nearest.or(published), ..self.controls.clone() }
    }
}
