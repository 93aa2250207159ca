//! Choosing which of millions of points to draw.

use std::cmp::Reverse;

use crate::order::Order;

/// About two pixels to a cell, in a plot of the usual size.
const CELLS: (usize, usize) = (220, 150);
const STRONGEST: usize = 500;

/// Keeps the strongest points, and of the rest one for each small cell of the plot.
pub struct Crowd<T> {
    x: (f64, f64),
    y: (f64, f64),
    taken: Vec<bool>,
    /// Each with its strength and its number in order of arrival.
    alone: Vec<(u32, usize, T)>,
    strong: Vec<(u32, usize, T)>,
    /// No point as weak as this can be among the strongest.
    floor: u32,
    seen: usize,
}

impl<T> Crowd<T> {
    pub fn new(x: (f64, f64), y: (f64, f64)) -> Self {
        Self { x, y, taken: vec![false; CELLS.0 * CELLS.1], alone: Vec::new(), strong: Vec::new(), floor: 0, seen: 0 }
    }

    #[inline]
    pub fn add(&mut self, (x, y): (f64, f64), strength: u32, point: T) {
        let cell = |value: f64, (from, to): (f64, f64), cells: usize| {
            (((value - from) / (to - from) * cells as f64) as usize).min(cells - 1)
        };
        let taken = &mut self.taken[cell(y, self.y, CELLS.1) * CELLS.0 + cell(x, self.x, CELLS.0)];
        self.seen += 1;
        if !std::mem::replace(taken, true) {
            self.alone.push((strength, self.seen, point));
        } else if strength > self.floor {
            self.strong.push((strength, self.seen, point));
            if self.strong.len() == 2 * STRONGEST {
                self.trim();
            }
        }
    }

    pub fn strongest_first(mut self) -> Vec<T> {
        self.trim();
        self.alone.append(&mut self.strong);
        self.alone.order_by_key(|point| (Reverse(point.0), point.1));
        self.alone.into_iter().map(|point| point.2).collect()
    }

    fn trim(&mut self) {
        if self.strong.len() > STRONGEST {
            self.floor = self.strong.select_nth_unstable_by_key(STRONGEST, |point| (Reverse(point.0), point.1)).1.0;
            self.strong.truncate(STRONGEST);
        }
    }
}
