//! A file's bytes, unpacked and counted.

use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{first_bytes, limits};
use crate::Result;

pub(super) const GZIP: [u8; 2] = [0x1f, 0x8b];

pub struct Input<'a> {
    pub source: Box<dyn Read + 'a>,
    pub size: u64,
    /// Told the share of the file that has been read.
    pub progress: &'a dyn Fn(f64),
}

/// How far a stream has come.
#[derive(Default)]
pub(super) struct Gauge {
    pub share: Cell<f64>,
    /// Whoever splits the text into lines sets this back to 0.
    pub bytes_in_line: Cell<u64>,
}

/// Calls `watch` with the length of each read.
struct Watched<R, W>(R, W);

impl<R: Read, W: FnMut(u64) -> Result<()>> Read for Watched<R, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        (self.1)(length as u64).map_err(io::Error::other)?;
        Ok(length)
    }
}

struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| format!("The compressed data is damaged or cut short ({error}). Download it again.");
        self.0.read(buffer).map_err(|error| io::Error::other(damaged(error)))
    }
}

/// The bytes inside any gzip wrapping. A gzipped member of a zip archive has two layers.
pub(super) fn unpacked<'a>(mut source: Box<dyn Read + 'a>) -> Result<Box<dyn Read + 'a>> {
    for _ in 0..2 {
        let magic = first_bytes(&mut source, GZIP.len())?;
        let zipped = magic == GZIP;
        source = Box::new(Cursor::new(magic).chain(source));
        if zipped {
            source = Box::new(Gzip(MultiGzDecoder::new(source)));
        }
    }
    Ok(source)
}

impl<'a> Input<'a> {
    /// UTF-8, unless a byte-order mark says otherwise.
    pub(super) fn text(self) -> Result<(Box<dyn Read + 'a>, Rc<Gauge>)> {
        let gauge = Rc::new(Gauge::default());
        let (packed_gauge, text_gauge, mut packed, mut total) = (gauge.clone(), gauge.clone(), 0, 0);
        let source = Watched(self.source, move |length| {
            packed += length;
            packed_gauge.share.set(packed as f64 / self.size.max(packed).max(1) as f64);
            (self.progress)(packed_gauge.share.get());
            Ok(())
        });
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked(Box::new(source))?);
        let text = Watched(text, move |length| {
            total += length;
            let in_line = text_gauge.bytes_in_line.get() + length;
            text_gauge.bytes_in_line.set(in_line);
            limits::check(in_line / limits::MEGABYTE, limits::LINE_MEGABYTES, "MB in one line")?;
            limits::check_ahead(total / limits::MEGABYTE, text_gauge.share.get(), limits::TEXT_MEGABYTES, "MB of text")
        });
        Ok((Box::new(text), gauge))
    }
}
