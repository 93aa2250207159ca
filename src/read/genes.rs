//! GMT files and plain lists of genes.

use rustc_hash::FxHashSet;

use super::rows::Rows;
use super::{Content, Layout, Role, limits};
use crate::data::GeneSet;
use crate::{Result, fail};

/// A gene list comes back as one set without a name.
pub(super) fn read(mut rows: Rows, layout: &Layout) -> Result<Content> {
    let (mut lines, mut count): (Vec<Vec<String>>, u64) = (Vec::new(), 0);
    while rows.advance()? {
        if rows.text(0).starts_with('#') {
            continue;
        }
        if layout.role == Role::GeneSets && rows.cells.len() < 2 {
            fail!("Line {}: a gene set needs a name, a description and its genes, with tabs between.", rows.line);
        }
        count += rows.cells.len() as u64;
        limits::check_ahead(count, rows.share_read(), limits::TEXT_CELLS, "genes in all")?;
        lines.push((0..rows.cells.len()).map(|column| rows.text(column).into()).collect());
    }
    let gene_sets: Vec<GeneSet> = if layout.role == Role::GeneSets {
        lines.iter().map(|line| set(&line[0], &line[2..])).collect()
    } else if let ([line], 0) = (&lines[..], layout.header_line) {
        vec![set("", line)]
    } else {
        vec![set("", lines.iter().filter_map(|line| line.get(layout.names)))]
    };
    if gene_sets.iter().all(|set| set.genes.is_empty()) {
        fail!("It names no genes.");
    }
    Ok(Content { gene_sets, ..Content::default() })
}

fn set<'a>(name: &str, genes: impl IntoIterator<Item = &'a String>) -> GeneSet {
    let mut seen = FxHashSet::default();
    let genes = genes.into_iter().filter(|gene| !gene.is_empty() && seen.insert(*gene));
    GeneSet { name: name.into(), genes: genes.cloned().collect() }
}
