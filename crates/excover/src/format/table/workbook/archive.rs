//! The zip archive that holds a workbook's parts.

use std::borrow::Cow;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::{MOST_BYTES, damaged, too_many_bytes};
use crate::format::Diagnostic;

/// A workbook has a few parts for each sheet and picture. With a limit, parts can be looked for one by one.
const MOST_PARTS: usize = 10_000;

struct Part {
    /// Programs differ in letter case and in their slashes, so it is in lower case with forward slashes.
    path: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    parts: Vec<Part>,
}

fn normalize(path: &str) -> String {
    path.to_ascii_lowercase().replace('\\', "/").trim_start_matches('/').into()
}

impl<'a> Archive<'a> {
    /// Checks the sizes that the archive declares. No part is unpacked beyond its own.
    pub fn open(file: &'a [u8]) -> Result<Self, Diagnostic> {
        let zip = ZipArchive::from_slice(file).map_err(|_| damaged("its end is missing"))?;
        let (mut parts, mut bytes_left) = (Vec::new(), MOST_BYTES);
        for entry in zip.entries() {
            let entry = entry.map_err(|_| damaged("its list of parts is damaged"))?;
            bytes_left = bytes_left.checked_sub(entry.uncompressed_size_hint()).ok_or_else(too_many_bytes)?;
            if parts.len() == MOST_PARTS {
                return Err(damaged(&format!("it has more than {MOST_PARTS} parts")));
            }
            let path = normalize(&String::from_utf8_lossy(entry.file_path().as_bytes()));
            parts.push(Part {
                path,
                place: entry.wayfinder(),
                method: entry.compression_method(),
                checksum: entry.crc32(),
            });
        }
        Ok(Self { zip, parts })
    }

    /// The index of the part with this path.
    pub fn find(&self, path: &str) -> Result<usize, Diagnostic> {
        let wanted = normalize(path);
        self.parts.iter().position(|part| part.path == wanted).ok_or_else(|| damaged(&format!("it lacks `{path}`")))
    }

    /// The bytes of the part with this index.
    pub fn unpack(&self, index: usize) -> Result<Cow<'_, [u8]>, Diagnostic> {
        let part = &self.parts[index];
        let unreadable = || damaged(&format!("its part `{}` is damaged or encrypted", part.path));
        let packed = self.zip.get_entry(part.place).map_err(|_| unreadable())?.data();
        let size = part.place.uncompressed_size_hint() as usize;
        let bytes: Cow<'_, [u8]> = match part.method {
            CompressionMethod::STORE => packed.into(),
            CompressionMethod::DEFLATE => {
                miniz_oxide::inflate::decompress_to_vec_with_limit(packed, size).map_err(|_| unreadable())?.into()
            }
            _ => return Err(unreadable()),
        };
        if bytes.len() == size && rawzip::crc32(&bytes) == part.checksum { Ok(bytes) } else { Err(unreadable()) }
    }
}
