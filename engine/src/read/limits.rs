//! Tells a zipped workbook that is past a limit, before its cells have filled the memory.

use std::io::{BufReader, Read, Seek};

use memchr::memmem::Finder;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::ReadError;
use crate::sheet::MAX_CELLS;

pub(super) const MAX_UNPACKED_SIZE: u64 = 3 << 30;
/// calamine holds a workbook's shared texts whole.
pub(super) const MAX_TEXTS_SIZE: u64 = 1 << 30;
/// In xlsb. The shortest in xlsx, `<c><v>1</v></c>`, is longer.
const SHORTEST_CELL: u64 = 11;

pub(super) fn check(archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), ReadError> {
    let (mut all, mut of_sheets, mut sheets) = (0_u64, 0_u64, Vec::new());
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index_raw(index) else {
            continue;
        };
        all = all.saturating_add(part.size());
        (all <= MAX_UNPACKED_SIZE).ok_or(ReadError::TooLargeUnpacked)?;
        if part.name_raw().starts_with(b"xl/sharedStrings") {
            (part.size() <= MAX_TEXTS_SIZE).ok_or(ReadError::TooMuchText)?;
        } else if part.name_raw().starts_with(b"xl/worksheets/") {
            of_sheets += part.size();
            sheets.push(index);
        }
    }
    if of_sheets > MAX_CELLS as u64 * SHORTEST_CELL {
        let mut room = MAX_CELLS;
        for index in sheets {
            room -= match archive.by_index(index) {
                Ok(part) if part.name_raw().ends_with(b".xml") => count_xlsx(part, room)?,
                Ok(part) if part.name_raw().ends_with(b".bin") => count_xlsb(part, room)?,
                _ => 0,
            };
        }
    }
    archive.by_name("content.xml").map_or(Ok(()), count_ods)
}

/// Gives a part to `count` piece by piece, until it has more cells than there is room for. `count`
/// takes from the piece what it has looked at, and gives the cells so far.
fn count_cells(
    mut part: impl Read,
    room: usize,
    mut count: impl FnMut(&mut Vec<u8>) -> usize,
) -> Result<usize, ReadError> {
    let (mut piece, mut cells) = (Vec::new(), 0);
    while let Ok(1..) = part.by_ref().take(1 << 18).read_to_end(&mut piece) {
        cells = count(&mut piece);
        (cells <= room).ok_or(ReadError::TooManyCells)?;
    }
    Ok(cells)
}

fn count_xlsx(part: impl Read, room: usize) -> Result<usize, ReadError> {
    // Each value has two tags that end so, whatever their prefix.
    let (ends, mut tags) = (["v>", "is>"].map(Finder::new), 0);
    count_cells(part, room, |piece| {
        tags += ends
            .iter()
            .map(|own| own.find_iter(piece).count())
            .sum::<usize>();
        piece.clear();
        tags / 2
    })
}

/// A record of xlsb is its kind, its length and its body. Kinds 2 to 11 are filled cells.
fn count_xlsb(part: impl Read, room: usize) -> Result<usize, ReadError> {
    // Where the next record starts, which may be beyond this piece.
    let (mut start, mut cells) = (0, 0);
    count_cells(part, room, |piece| {
        while let Some((kind, at)) = in_sevens(piece, start, 2)
            && let Some((length, body)) = in_sevens(piece, at, 4)
        {
            cells += usize::from((2..=11).contains(&kind));
            start = body + length;
        }
        start -= piece.drain(..start.min(piece.len())).len();
        cells
    })
}

/// The number at a position, in up to `most` bytes of seven bits each, and the position after it.
fn in_sevens(bytes: &[u8], start: usize, most: usize) -> Option<(usize, usize)> {
    let mut number = 0;
    for at in 0..most {
        let byte = bytes.get(start + at)?;
        number |= usize::from(byte & 0x7F) << (7 * at);
        if *byte < 0x80 {
            return Some((number, start + at + 1));
        }
    }
    Some((number, start + most))
}

fn repeats(tag: &BytesStart<'_>, attribute: &str) -> u64 {
    let found = tag.try_get_attribute(attribute).ok().flatten();
    found
        .and_then(|own| own.value.parse::<u32>().ok())
        .map_or(1, u64::from)
}

/// An ods file writes repeated cells once. calamine makes them all, and the empty ones between.
fn count_ods(content: impl Read) -> Result<(), ReadError> {
    let (mut xml, mut buffer) = (
        quick_xml::Reader::from_reader(BufReader::new(content)),
        Vec::new(),
    );
    let (mut earlier_cells, mut text_size) = (0_u64, 0_u64);
    // How far the rows and cells so far reach, how far the filled ones do, and the last's repeats.
    let (mut reach, mut filled, mut last) = ([0_u64; 2], [0_u64; 2], [1_u64; 2]);
    loop {
        let size = match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                match tag.name().as_ref() {
                    "table:table" => {
                        earlier_cells += filled[0] * filled[1];
                        (reach, filled) = ([0; 2], [0; 2]);
                    }
                    "table:table-row" => {
                        last[0] = repeats(&tag, "table:number-rows-repeated");
                        reach = [reach[0] + last[0], 0];
                    }
                    "table:table-cell" | "table:covered-table-cell" => {
                        last[1] = repeats(&tag, "table:number-columns-repeated");
                        reach[1] += last[1];
                        if matches!(tag.try_get_attribute("office:value-type"), Ok(Some(_))) {
                            filled = [reach[0], reach[1].max(filled[1])];
                        }
                    }
                    _ => {}
                }
                0
            }
            Ok(Event::Text(text)) if !text.trim_ascii().is_empty() => text.len() as u64,
            // calamine words any fault.
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => 0,
        };
        buffer.clear();
        // An empty cell's repeats do not count for the comment that follows it.
        let copies = if reach[0] == filled[0] {
            last[0].saturating_mul(last[1])
        } else {
            1
        };
        text_size = text_size.saturating_add(size.saturating_mul(copies));
        let cells = earlier_cells.saturating_add(filled[0].saturating_mul(filled[1]));
        (cells <= MAX_CELLS as u64).ok_or(ReadError::TooManyCells)?;
        (text_size <= MAX_TEXTS_SIZE).ok_or(ReadError::TooMuchText)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_of_xlsb_are_counted_across_pieces() {
        // A number, an empty cell, and a record with a kind and a length of two bytes each.
        let records = [
            &[5, 16][..],
            &[5; 16],
            &[1, 8],
            &[5; 8],
            &[0x94, 1, 0x81, 1],
            &[5; 129],
        ];
        let sheet = records.concat().repeat(9000);
        assert_eq!(count_xlsb(&sheet[..], 9000), Ok(9000));
        assert_eq!(count_xlsb(&sheet[..], 8999), Err(ReadError::TooManyCells));
    }
}
