//! What a search maximises, as weighted counts of the samples that a rule calls.

use crate::data::BitSet;
use crate::moca::{Confusion, Measure, Objective};

/// What the called samples earn and what they cost. Against responders, these are true and false positives.
pub type Tally = [i32; 2];

pub struct Goal {
    /// Sets of samples, each with the side of the tally that it adds to and the weight of one sample.
    pub(super) planes: Vec<(BitSet, usize, i32)>,
    /// The samples that count.
    pub(super) training: BitSet,
    form: Form,
}

enum Form {
    /// `0.5 + (earned × prices[0] − cost × prices[1]) / range`
    Linear {
        prices: [i64; 2],
        range: f64,
    },
    Table {
        objective: Objective,
        classes: (usize, usize),
    },
}

impl Goal {
    pub fn of(objective: Objective, responders: &BitSet, training: &BitSet) -> Self {
        let goal = Self::trading([1, 1], responders, training);
        if objective.measure == Measure::Balanced {
            return goal;
        }
        Self { form: Form::Table { objective, classes: goal.classes() }, ..goal }
    }

    /// Sensitivity and specificity in these proportions.
    pub fn trading(worth: [i64; 2], responders: &BitSet, training: &BitSet) -> Self {
        let (responders, others) = (responders.intersection(training), training.difference(responders));
        let (positives, negatives) = (responders.count() as i64, others.count() as i64);
        let range = ((worth[0] + worth[1]) * positives * negatives).max(1) as f64;
        Self {
            planes: vec![(responders, 0, 1), (others, 1, 1)],
            training: training.clone(),
            form: Form::Linear { prices: [worth[0] * negatives, worth[1] * positives], range },
        }
    }

    /// The sum of the called samples' weights, which run from −4 to 3: three bits in two's complement.
    pub fn weighted(weights: &[i8], training: &BitSet) -> Self {
        let plane = |bit: u32| BitSet::from_fn(weights.len(), |sample| weights[sample] >> bit & 1 == 1);
        let range = weights.iter().map(|weight| f64::from(weight.abs())).sum::<f64>().max(1.0);
        Self {
            planes: vec![(plane(0), 0, 1), (plane(1), 0, 2), (plane(2), 1, 4)],
            training: training.clone(),
            form: Form::Linear { prices: [1, 1], range },
        }
    }

    /// The numbers of responders and of others, for a goal that counts them.
    pub(super) fn classes(&self) -> (usize, usize) {
        (self.planes[0].0.count(), self.planes[1].0.count())
    }

    pub(super) fn tally(&self, called: &[u64]) -> Tally {
        let mut tally = [0, 0];
        for (plane, side, weight) in &self.planes {
            let shared: u32 =
                plane.words().iter().zip(called).map(|(plane, called)| (plane & called).count_ones()).sum();
            tally[*side] += weight * shared as i32;
        }
        tally
    }

    pub(super) fn score(&self, tally: Tally) -> f64 {
        match self.form {
            Form::Linear { prices, range } => 0.5 + value(prices, tally) as f64 / range,
            Form::Table { objective, classes } => objective.score(table(tally, classes)),
        }
    }

    /// For tallies that are added to `base`, or with a `sign` of −1 taken from it.
    pub(super) fn sieve(&self, bar: f64, base: Tally, sign: i32) -> Sieve {
        let Form::Linear { prices, range } = self.form else { return Sieve { prices: [0.0; 2], least: 0.0 } };
        // The margin covers the rounding of single precision.
        let least = (bar - 0.5 - 1e-5) * range - value(prices, base) as f64;
        Sieve { prices: prices.map(|price| (price * i64::from(sign)) as f32), least: least as f32 }
    }
}

/// How many tallies a [`Sieve`] takes at once.
pub(super) const RUN: usize = 16;

/// A quick test in SIMD lanes, which every tally that scores above a bar passes, and few others.
pub(super) struct Sieve {
    prices: [f32; 2],
    least: f32,
}

impl Sieve {
    /// A bit for each tally that passes.
    #[inline]
    pub fn passing(&self, earned: &[i32; RUN], cost: &[i32; RUN]) -> u32 {
        let passes =
            |lane: usize| self.prices[0] * earned[lane] as f32 - self.prices[1] * cost[lane] as f32 >= self.least;
        (0..RUN).fold(0, |bits, lane| bits | if passes(lane) { 1 << lane } else { 0 })
    }
}

fn value(prices: [i64; 2], [earned, cost]: Tally) -> i64 {
    prices[0] * i64::from(earned) - prices[1] * i64::from(cost)
}

pub(super) fn table([tp, fp]: Tally, classes: (usize, usize)) -> Confusion {
    Confusion::from_calls(tp as usize, fp as usize, classes)
}
