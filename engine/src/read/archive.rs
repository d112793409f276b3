//! The zip archive that most workbooks come in.

use std::io::Cursor;

use zip::{ZipArchive, ZipWriter};

/// The archive written anew, if its headers disagree with its directory. Programs that stream
/// their output write such files, and Excel reads them by the directory, but calamine refuses.
pub(super) fn with_agreeing_headers(bytes: &[u8]) -> Option<Vec<u8>> {
    let zipped = Some(bytes).filter(|bytes| bytes.starts_with(b"PK"))?;
    let mut archive = ZipArchive::new(Cursor::new(zipped)).ok()?;
    archive.validate_header_consistency().err()?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    // Entries that overlap could add up to any size.
    let mut room = u64::try_from(bytes.len()).ok()?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).ok()?;
        room = room.checked_sub(entry.compressed_size())?;
        writer.raw_copy_file(entry).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}
