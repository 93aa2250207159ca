//! Refusing work that would not fit in memory, before it starts.

use super::Job;
use crate::text::number;
use crate::{Result, fail};

/// A browser's worker addresses 4 GB, and needs room beside a task for its cache and for holes in its heap.
pub const BROWSER_MEMORY: u64 = 2_400_000_000;
/// This also keeps the tests of one scan within a `u32`.
const NATIVE_MEMORY: u64 = 64_000_000_000;

pub(super) const MEMORY: u64 = if usize::BITS == 32 { BROWSER_MEMORY } else { NATIVE_MEMORY };

impl Job {
    /// Fails unless one worker can hold `bytes`. `work` is the subject of the message, and `remedy` an order.
    pub fn afford(&self, bytes: u64, work: &str, remedy: &str) -> Result<()> {
        if bytes > self.memory {
            let [needed, limit] = [bytes, self.memory].map(|bytes| number(bytes as f64 / 1e9));
            let elsewhere =
                if self.memory < NATIVE_MEMORY { ", or use the command line, which holds more" } else { "" };
            fail!(
                "{work} would take about {needed} GB of memory, and the limit here is {limit} GB. {remedy}{elsewhere}."
            );
        }
        Ok(())
    }
}
