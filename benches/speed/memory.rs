//! The memory of a browser's processes, on Linux.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// Follows the most that a process and its descendants have held beyond what they held at first.
pub struct MemoryWatch(Arc<AtomicU64>);

impl MemoryWatch {
    pub fn start(process: u32) -> Self {
        let (peak, before) = (Arc::new(AtomicU64::new(0)), kilobytes(process));
        let watched = Arc::downgrade(&peak);
        std::thread::spawn(move || {
            while let Some(peak) = watched.upgrade() {
                peak.fetch_max(kilobytes(process).saturating_sub(before), Ordering::Relaxed);
                std::thread::sleep(Duration::from_millis(100));
            }
        });
        Self(peak)
    }

    pub fn peak_megabytes(&self) -> u64 {
        self.0.load(Ordering::Relaxed) / 1024
    }
}

fn kilobytes(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let field =
        |name| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok());
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    let own: u64 = ["RssAnon:", "RssShmem:"].into_iter().filter_map(field).sum();
    own + children.split_whitespace().filter_map(|child| child.parse().ok()).map(kilobytes).sum::<u64>()
}
