//! The container of xls workbooks, and of any newer one with a password.

use std::io::{Read, Seek};

use calamine::{Reader, Xls};
use cfb::CompoundFile;
use foldhash::HashSet;

use super::ReadError;
use super::excel::refusal;
use crate::sheet::MAX_CELLS;

const SHEET_START: usize = 0x85;
const MERGES: usize = 0xE5;
const RUN_OF_NUMBERS: usize = 0xBD;
/// A formula, a shared text, a number, a text, a boolean or an error, and a short number.
const CELLS: [usize; 6] = [0x06, 0xFD, 0x203, 0x204, 0x205, 0x27E];

pub(super) fn open<Source: Read + Seek + Clone>(source: Source) -> Result<Xls<Source>, ReadError> {
    let broken = || ReadError::Damaged("it is cut off, or its structure is broken".to_owned());
    let mut container = CompoundFile::open(source.clone()).map_err(|_| broken())?;
    if container.exists("EncryptedPackage") {
        return Err(ReadError::Protected);
    }
    let mut stream = (container.open_stream("Workbook"))
        .or_else(|_| container.open_stream("Book"))
        .map_err(|_| ReadError::NotAWorkbook("another kind of Office document"))?;
    let mut records = Vec::new();
    stream.read_to_end(&mut records).map_err(|_| broken())?;
    if !is_protected(&records) && has_short_merges(&records) {
        return Err(broken());
    }
    (count_cells(&records) <= MAX_CELLS).ok_or(ReadError::TooManyCells)?;
    drop(records);
    Xls::new(source).map_err(refusal)
}

/// The number in the first bytes, least significant first.
fn number(bytes: &[u8], length: usize) -> Option<usize> {
    let bytes = bytes.get(..length)?.iter().rev();
    Some(bytes.fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

/// The kind and body of the record that starts here, and where the next one starts.
fn record(records: &[u8], start: usize) -> Option<(usize, &[u8], usize)> {
    let (head, rest) = records.get(start..)?.split_at_checked(4)?;
    let body = rest.get(..number(&head[2..], 2)?)?;
    Some((number(head, 2)?, body, start + 4 + body.len()))
}

fn all_records(records: &[u8]) -> impl Iterator<Item = (usize, &[u8], usize)> {
    std::iter::successors(record(records, 0), |own| record(records, own.2))
}

/// calamine makes every cell of every sheet as it opens the file.
fn count_cells(records: &[u8]) -> usize {
    let cells = |(kind, body, _): (usize, &[u8], usize)| match kind {
        RUN_OF_NUMBERS => body.len().saturating_sub(6) / 6,
        _ => usize::from(CELLS.contains(&kind)),
    };
    all_records(records).map(cells).sum()
}

/// With a password the bodies of records are enciphered, and say nothing.
fn is_protected(records: &[u8]) -> bool {
    const PASSWORD: usize = 0x2F;
    all_records(records)
        .take(4)
        .any(|(kind, body, _)| kind == PASSWORD && number(body, 2) != Some(0))
}

/// Whether a list of merged cells is shorter than it says. calamine would panic on it, and in
/// the browser that cannot be caught.
fn has_short_merges(records: &[u8]) -> bool {
    let (mut pending, mut seen) = (vec![0], HashSet::default());
    while let Some(start) = pending.pop() {
        let Some((kind, body, next)) = record(records, start).filter(|_| seen.insert(start)) else {
            continue;
        };
        if kind == MERGES && number(body, 2).is_none_or(|count| body.len() < 2 + 8 * count) {
            return true;
        }
        pending.extend(number(body, 4).filter(|_| kind == SHEET_START));
        pending.push(next);
    }
    false
}
