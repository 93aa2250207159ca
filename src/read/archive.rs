//! The data files in a zip archive.

use std::io::{Read, Seek};

use zip::{CompressionMethod, ZipArchive};

use super::stream::GZIP;
use super::{first_bytes, limits};
use crate::{Error, Result, fail};

pub(super) const ZIP: &[u8] = b"PK\x03\x04";

const DATA_ENDINGS: [&str; 10] = ["csv", "tsv", "txt", "tab", "gct", "gmt", "maf", "grp", "xlsx", "xls"];

pub(super) fn damaged(error: zip::result::ZipError) -> Error {
    Error::new(format!("The zip archive cannot be read ({error})."))
}

/// Hands `take` the name and bytes of each data file. Returns false if this is no archive, or is a workbook.
pub fn members(mut source: impl Read + Seek, mut take: impl FnMut(&str, Vec<u8>)) -> Result<bool> {
    if first_bytes(&mut source, ZIP.len())? != ZIP {
        return Ok(false);
    }
    let mut archive = ZipArchive::new(source).map_err(damaged)?;
    if archive.index_for_name("[Content_Types].xml").is_some() {
        return Ok(false);
    }
    let paths = archive.file_names_raw().map(String::from_utf8_lossy).enumerate();
    let wanted: Vec<_> = paths.filter_map(|(index, path)| Some((index, data_file_name(&path)?))).collect();
    limits::check(wanted.len() as u64, limits::MEMBERS, "data files")?;
    if wanted.is_empty() {
        fail!("The zip archive holds no data file ({}).", DATA_ENDINGS.join(", "));
    }
    if archive.has_overlapping_files().map_err(damaged)? {
        fail!("The zip archive is damaged: its files overlap.");
    }
    for (index, name) in wanted {
        take(&name, packed_member(&mut archive, index).map_err(|error| error.within(&name))?);
    }
    Ok(true)
}

fn data_file_name(path: &str) -> Option<String> {
    let name = path.rsplit(['/', '\\']).next()?;
    let lower = name.to_lowercase();
    let ending = lower.trim_end_matches(".gz").rsplit_once('.')?.1;
    let aside = [".", "~$", "readme", "license", "meta_", "cases_"].iter().any(|start| lower.starts_with(start));
    (DATA_ENDINGS.contains(&ending) && !aside).then(|| name.into())
}

/// A deflated member becomes a gzip file without being unpacked: the two formats differ only in their wrapping.
fn packed_member(archive: &mut ZipArchive<impl Read + Seek>, index: usize) -> Result<Vec<u8>> {
    let mut member = archive.by_index_raw(index).map_err(damaged)?;
    limits::check(member.compressed_size() / limits::MEGABYTE, limits::MEMBER_MEGABYTES, "MB in a zip archive")?;
    let method = member.compression();
    if member.encrypted() || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method) {
        fail!("It has a password or an unusual compression. Unzip it first.");
    }
    let mut bytes = Vec::new();
    if method == CompressionMethod::DEFLATE {
        bytes.extend(GZIP.into_iter().chain([8, 0, 0, 0, 0, 0, 0, 255]));
    }
    member.read_to_end(&mut bytes)?;
    if method == CompressionMethod::DEFLATE {
        bytes.extend(member.crc32().to_le_bytes().into_iter().chain((member.size() as u32).to_le_bytes()));
    }
    Ok(bytes)
}
