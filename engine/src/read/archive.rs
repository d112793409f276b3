//! The zip archive that most workbooks come in.

use std::io::{Cursor, Read, Seek};

use memchr::memmem::Finder;
use zip::{ZipArchive, ZipWriter};

use crate::sheet::MAX_CELLS;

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

/// Whether an xlsx sheet has too many values, told before any has filled the memory.
pub(super) fn has_too_many_cells(archive: &mut ZipArchive<impl Read + Seek>) -> bool {
    const SHORTEST_CELL: u64 = "<c><v>1</v></c>".len() as u64;
    let (ends, mut piece) = (["</v>", "</is>"].map(Finder::new), Vec::new());
    (0..archive.len()).any(|index| {
        let Some(mut part) = archive.by_index(index).ok().filter(|own| {
            own.size() > MAX_CELLS as u64 * SHORTEST_CELL
                && own.name_raw().starts_with(b"xl/worksheets/")
        }) else {
            return false;
        };
        let mut count = 0;
        while count <= MAX_CELLS
            && part
                .by_ref()
                .take(1 << 18)
                .read_to_end(&mut piece)
                .is_ok_and(|own| own > 0)
        {
            count += ends
                .iter()
                .map(|own| own.find_iter(&piece).count())
                .sum::<usize>();
            piece.clear();
        }
        count > MAX_CELLS
    })
}
