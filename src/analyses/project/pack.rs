//! Turning one thing that a project holds into entries of its archive.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::format::manifest::{self, Manifest};
use super::format::{MANIFEST, check_sizes, picture, rows};
use crate::analyses::markers::AssociationPart;
use crate::charts::Picture;
use crate::export::archive::{Entry, directory};
use crate::export::{Chunk, Table};
use crate::jobs::{FileRef, Stored, Task, Workspace};
use crate::{Result, fail};

/// A larger file goes in as it is, which takes neither time nor memory.
const MOST_DEFLATED: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub enum Pack {
    File {
        entry: String,
        file: FileRef,
    },
    Figure {
        svg: String,
        json: String,
        picture: Box<Picture>,
    },
    /// The names of the entries start with `stem`.
    Rows {
        stem: String,
        source: RowSource,
    },
    /// The manifest, and the directory of it and of these entries.
    End {
        manifest: Manifest,
        entries: Vec<Entry>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum RowSource {
    Plain(Stored<Table>),
    Scan(AssociationPart),
    Saved(Stored<Chunk>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Packed {
    /// The next bytes of the archive.
    pub pieces: Vec<FileRef>,
    pub entries: Vec<Entry>,
    pub chunks: Vec<manifest::Chunk>,
}

impl Task for Pack {
    type Output = Packed;

    fn run(self, workspace: &Workspace) -> Result<Packed> {
        let mut packer = Packer::default();
        let mut whole_file = None;
        match self {
            Self::File { entry, file } => {
                let within = |error: crate::Error| error.within(&file.name);
                whole_file = packer.file(workspace, entry, &file).map_err(within)?;
            }
            Self::Figure { svg, json, picture } => {
                let (drawing, rest) = picture::write(*picture);
                packer.deflate(svg, drawing.as_bytes())?;
                packer.deflate(json, &rest)?;
            }
            Self::Rows { stem, source } => source.chunks(workspace, &mut |chunk| packer.chunk(&stem, chunk))?,
            Self::End { manifest, mut entries } => {
                let json = serde_json::to_vec_pretty(&manifest).expect("the manifest's maps have text for keys");
                packer.deflate(MANIFEST.into(), &json)?;
                entries.append(&mut packer.packed.entries);
                check_sizes(&entries)?;
                packer.bytes.extend(directory(&entries));
            }
        }
        let pieces = [workspace.put_file("", packer.bytes)].into_iter().chain(whole_file).collect();
        Ok(Packed { pieces, ..packer.packed })
    }
}

impl RowSource {
    fn chunks(self, workspace: &Workspace, take: &mut dyn FnMut(&Chunk) -> Result<()>) -> Result<()> {
        match self {
            Self::Plain(table) => {
                let table = workspace.get(table)?;
                let kept = &table.rows[..table.rows.len().min(super::format::MOST_ROWS)];
                kept.chunks(Chunk::ROWS).try_for_each(|rows| take(&Chunk::new(table.columns.len(), rows, |_| None)))
            }
            Self::Scan(part) => part.chunks(workspace, take),
            Self::Saved(chunk) => take(&*workspace.get(chunk)?),
        }
    }
}

#[derive(Default)]
struct Packer {
    bytes: Vec<u8>,
    packed: Packed,
}

impl Packer {
    fn add(&mut self, entry: Entry, contents: &[u8]) {
        self.bytes.extend(entry.header());
        self.bytes.extend(contents);
        self.packed.entries.push(entry);
    }

    fn deflate(&mut self, name: String, contents: &[u8]) -> Result<()> {
        Entry::deflated(name, contents).map(|(entry, packed)| self.add(entry, &packed))
    }

    /// Gives the file back if it is itself to be the next piece.
    fn file(&mut self, workspace: &Workspace, name: String, file: &FileRef) -> Result<Option<FileRef>> {
        let (mut source, as_it_is) = (workspace.open(file)?, file.size > MOST_DEFLATED);
        if as_it_is {
            self.add(Entry::stored(name, source)?, &[]);
        } else {
            let mut contents = Vec::with_capacity(file.size as usize);
            source.read_to_end(&mut contents)?;
            self.deflate(name, &contents)?;
        }
        if self.packed.entries.iter().any(|entry| entry.size != file.size) {
            fail!("the file has changed since it was read, so add it again");
        }
        Ok(as_it_is.then(|| file.clone()))
    }

    fn chunk(&mut self, stem: &str, chunk: &Chunk) -> Result<()> {
        let [cells, numbers] =
            ["json", "f64"].map(|ending| format!("{stem}-{}.{ending}", self.packed.chunks.len() + 1));
        let (json, raw) = rows::write(chunk);
        self.deflate(cells.clone(), &json)?;
        // Computed numbers do not compress.
        self.add(Entry::stored(numbers.clone(), &raw[..])?, &raw);
        self.packed.chunks.push(manifest::Chunk { rows: chunk.rows, cells, numbers });
        Ok(())
    }
}
