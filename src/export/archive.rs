//! A zip file that is written in pieces by several workers, and read one entry at a time.
//!
//! The `zip` crate writes only through one writer that lives from first entry to last, which no task does. So the
//! records are laid out here, always as Zip64, after sections 4.3 and 4.5.3 of PKWARE's APPNOTE.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom, Write};

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcReader};
use serde::{Deserialize, Serialize};
use zip::{CompressionMethod, ZipArchive};

use crate::{Error, Result, fail};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub size: u64,
    /// The size within the archive.
    pub packed: u64,
    pub deflated: bool,
    crc: u32,
}

const ZIP64: u64 = 45;
/// Stands in a field whose value is in the Zip64 record.
const SEE_ZIP64: u64 = u32::MAX as u64;
const LOCAL_HEADER: u64 = 0x0403_4b50;

/// Appends values, each in so many bytes.
fn put(bytes: &mut Vec<u8>, fields: &[(u64, usize)]) {
    fields.iter().for_each(|(value, width)| bytes.extend(&value.to_le_bytes()[..*width]));
}

impl Entry {
    /// An entry whose bytes are to follow its header unchanged.
    pub fn stored(name: String, source: impl Read) -> Result<Self> {
        let mut source = std::io::BufReader::with_capacity(1 << 22, CrcReader::new(source));
        let size = std::io::copy(&mut source, &mut std::io::sink())?;
        Ok(Self { name, size, packed: size, deflated: false, crc: source.get_ref().crc().sum() })
    }

    /// An entry, and the bytes that are to follow its header.
    pub fn deflated(name: String, bytes: &[u8]) -> Result<(Self, Vec<u8>)> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(bytes)?;
        let packed = encoder.finish()?;
        Ok((Self { packed: packed.len() as u64, deflated: true, ..Self::stored(name, bytes)? }, packed))
    }

    pub fn header(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        put(&mut bytes, &[(LOCAL_HEADER, 4)]);
        self.describe(&mut bytes, 20);
        bytes.extend(self.name.as_bytes());
        put(&mut bytes, &[(1, 2), (16, 2), (self.size, 8), (self.packed, 8)]);
        bytes
    }

    /// The fields that the header and the directory share. The date is fixed, so equal work makes equal files.
    fn describe(&self, bytes: &mut Vec<u8>, extra_length: u64) {
        let (utf8_names, method, first_of_1980) = (1 << 11, if self.deflated { 8 } else { 0 }, 0x21);
        put(bytes, &[(ZIP64, 2), (utf8_names, 2), (method, 2), (0, 2), (first_of_1980, 2), (self.crc.into(), 4)]);
        put(bytes, &[(SEE_ZIP64, 4), (SEE_ZIP64, 4), (self.name.len() as u64, 2), (extra_length, 2)]);
    }
}

/// The end of an archive that holds these entries, in this order.
pub fn directory(entries: &[Entry]) -> Vec<u8> {
    let (mut bytes, mut offset) = (Vec::new(), 0);
    for entry in entries {
        put(&mut bytes, &[(0x0201_4b50, 4), (ZIP64, 2)]);
        entry.describe(&mut bytes, 28);
        put(&mut bytes, &[(0, 2), (0, 2), (0, 2), (0, 4), (SEE_ZIP64, 4)]);
        bytes.extend(entry.name.as_bytes());
        put(&mut bytes, &[(1, 2), (24, 2), (entry.size, 8), (entry.packed, 8), (offset, 8)]);
        offset += entry.header().len() as u64 + entry.packed;
    }
    let (count, length) = (entries.len() as u64, bytes.len() as u64);
    put(&mut bytes, &[(0x0606_4b50, 4), (44, 8), (ZIP64, 2), (ZIP64, 2), (0, 8)]);
    put(&mut bytes, &[(count, 8), (count, 8), (length, 8), (offset, 8)]);
    put(&mut bytes, &[(0x0706_4b50, 4), (0, 4), (offset + length, 8), (1, 4)]);
    put(&mut bytes, &[(0x0605_4b50, 4), (0, 4), (SEE_ZIP64, 4), (SEE_ZIP64, 4), (SEE_ZIP64, 4), (0, 2)]);
    bytes
}

/// An entry, and where its bytes start.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Located {
    pub entry: Entry,
    start: u64,
}

/// Whether the bytes open as a zip file does.
pub fn is_archive(mut source: impl Read) -> bool {
    let mut start = [0; 4];
    source.read_exact(&mut start).is_ok() && u64::from(u32::from_le_bytes(start)) == LOCAL_HEADER
}

/// Reads the directory, and inflates nothing.
pub fn list(source: impl Read + Seek) -> Result<BTreeMap<String, Located>> {
    let unreadable = |_| Error::new("its list of contents cannot be read, as when a copy has been cut short");
    let mut archive = ZipArchive::new(source).map_err(unreadable)?;
    let count = archive.len();
    let locate = |index| {
        let file = archive.by_index_raw(index).map_err(unreadable)?;
        let entry = Entry {
            name: String::from_utf8_lossy(file.name_raw()).into_owned(),
            size: file.size(),
            packed: file.compressed_size(),
            deflated: file.compression() != CompressionMethod::Stored,
            crc: file.crc32(),
        };
        Ok((entry.name.clone(), Located { entry, start: file.data_start().unwrap_or_default() }))
    };
    (0..count).map(locate).collect()
}

impl Located {
    /// Never reads past the stated size, which the caller should have checked.
    pub fn read(&self, mut source: impl Read + Seek) -> Result<Vec<u8>> {
        let Entry { name, size, packed, deflated, crc } = &self.entry;
        let mut bytes = Vec::new();
        if !usize::try_from(*size).is_ok_and(|size| bytes.try_reserve_exact(size).is_ok()) {
            fail!("{name} does not fit in memory here; the command line holds more than a browser");
        }
        source.seek(SeekFrom::Start(self.start))?;
        let packed = source.take(*packed);
        let unpacked: Box<dyn Read> = if *deflated { Box::new(DeflateDecoder::new(packed)) } else { Box::new(packed) };
        let mut checked = CrcReader::new(unpacked.take(*size));
        if checked.read_to_end(&mut bytes).is_err() || bytes.len() as u64 != *size || checked.crc().sum() != *crc {
            fail!("{name} is damaged, for it does not match its checksum");
        }
        Ok(bytes)
    }
}
