//! Goes through a sheet's XML, and sorts its cells into the first of each kind and its repeats.

use std::io::Read;

use foldhash::HashMap;
use memchr::memmem;

use crate::address::narrow;
use crate::sheet::MAX_CELLS;

const PIECE: u64 = 128 << 10;
/// No cell is this long, and neither is what stands before the cells.
const LONGEST: usize = 4 << 20;
const MOST_SHORTENED: u64 = 64 << 20;
const ROWS: u32 = 1 << 20;
const START: &[u8] = b"<sheetData>";

#[derive(Clone, Copy)]
pub(super) enum Found {
    /// The row of the repeats that follow.
    Row(u32),
    /// The next cell of the shortened sheet. Kinds are numbered in the order of these.
    First,
    /// A cell that is written just as the first of its kind is.
    Same { column: u16, kind: u32 },
    /// One that differs from it in its number alone.
    Number { column: u16, kind: u32, number: f64 },
}

#[derive(Default)]
pub(super) struct Scan {
    /// In pieces, so that their memory is given back while the sheet is built.
    pub found: Vec<Vec<Found>>,
    /// The sheet's XML with only the first cell of each kind.
    pub shortened: Vec<u8>,
    /// By the attributes of a number's cell, or by the whole of any other but its address.
    kinds: HashMap<Box<[u8]>, u32>,
    row: Option<u32>,
}

impl Scan {
    /// `None` where the XML is not as the usual programs write it, or has too few repeats.
    pub fn of(size: u64, mut xml: impl Read) -> Option<Self> {
        let (mut scan, mut buffer) = (Self::default(), Vec::new());
        let mut read_more = |buffer: &mut Vec<u8>| {
            let count = xml.by_ref().take(PIECE).read_to_end(buffer).ok()?;
            (count > 0 && buffer.len() < LONGEST).then_some(())
        };
        let start = loop {
            read_more(&mut buffer)?;
            if let Some(at) = memmem::find(&buffer, START) {
                break at + START.len();
            }
        };
        scan.shortened.extend(buffer.drain(..start));
        let (room, mut count) = (MOST_SHORTENED.min((1 << 20) + size / 4), 0);
        loop {
            let mut found = Vec::with_capacity(buffer.len() / 24);
            let rest = scan.cells(&buffer, &mut found)?;
            let (used, is_over) = (buffer.len() - rest.len(), rest.starts_with(b"</sheetData>"));
            count += found.len();
            scan.found.push(found);
            if scan.shortened.len() as u64 > room || count > MAX_CELLS {
                return None;
            }
            if is_over {
                scan.shortened.extend(b"</sheetData></worksheet>");
                return Some(scan);
            }
            buffer.drain(..used);
            read_more(&mut buffer)?;
        }
    }

    /// Takes the cells that are whole, and gives what is left.
    fn cells<'a>(&mut self, mut xml: &'a [u8], found: &mut Vec<Found>) -> Option<&'a [u8]> {
        let mut last_number: Option<(&[u8], u32)> = None;
        loop {
            let Some(named) = xml.strip_prefix(b"<c r=\"") else {
                match past_row_tag(xml) {
                    Some(rest) => xml = rest,
                    None => return Some(xml),
                }
                continue;
            };
            let Some(cell) = Written::at(named) else {
                return Some(xml);
            };
            let (whole, column) = (&xml[..xml.len() - cell.rest.len()], cell.column);
            xml = cell.rest;
            if cell.content.is_empty() {
                continue;
            }
            if self.row.replace(cell.row) != Some(cell.row) {
                found.push(Found::Row(cell.row));
            }
            let number = cell.number();
            let key = match number {
                Some(_) => cell.attributes,
                None => &named[cell.address_length..named.len() - cell.rest.len()],
            };
            let kind = match last_number {
                Some((last, kind)) if last == key => Some(kind),
                _ => self.kinds.get(key).copied(),
            };
            found.push(match (kind, number) {
                (Some(kind), Some(number)) => {
                    last_number = Some((key, kind));
                    Found::Number {
                        column,
                        kind,
                        number,
                    }
                }
                (Some(kind), None) => Found::Same { column, kind },
                // A comment, a CDATA section or an odd end tag may hide the end of a cell.
                (None, _)
                    if [&b"<!"[..], b"<c "]
                        .iter()
                        .any(|own| memmem::find(cell.content, own).is_some()) =>
                {
                    return None;
                }
                (None, _) => {
                    self.kinds.insert(key.into(), narrow(self.kinds.len()));
                    self.shortened.extend(whole);
                    Found::First
                }
            });
        }
    }
}

/// Every cell that is taken has its own address, so the rows' tags say nothing more.
fn past_row_tag(xml: &[u8]) -> Option<&[u8]> {
    match xml {
        [b'<', b'r', b'o', b'w', b' ' | b'>', ..] | [b'<', b'/', b'r', b'o', b'w', b'>', ..] => {
            Some(&xml[memchr::memchr(b'>', xml)? + 1..])
        }
        [first, ..] if first.is_ascii_whitespace() => Some(xml.trim_ascii_start()),
        _ => None,
    }
}

/// A cell as it is written.
struct Written<'a> {
    row: u32,
    column: u16,
    address_length: usize,
    attributes: &'a [u8],
    content: &'a [u8],
    /// The XML after it.
    rest: &'a [u8],
}

impl<'a> Written<'a> {
    /// From its address on. `None` if it is not whole.
    #[inline]
    fn at(xml: &'a [u8]) -> Option<Self> {
        let (mut row, mut column, mut rest) = (0_u32, 0_u16, xml);
        while let [letter @ b'A'..=b'Z', more @ ..] = rest {
            column = column
                .checked_mul(26)?
                .checked_add(u16::from(letter - b'@'))?;
            rest = more;
        }
        while let [digit @ b'0'..=b'9', more @ ..] = rest {
            row = row.checked_mul(10)?.checked_add(u32::from(digit - b'0'))?;
            rest = more;
        }
        let rest = rest.strip_prefix(b"\"")?;
        let address_length = xml.len() - rest.len();
        let (attributes, rest) = rest.split_at(rest.iter().position(|own| *own == b'>')?);
        let (content, rest) = match attributes.last() {
            Some(b'/') => (&rest[..0], &rest[1..]),
            _ => {
                let end = rest.array_windows().position(|own| own == b"</c>")?;
                (&rest[1..end], &rest[end + 4..])
            }
        };
        Some(Self {
            row: row.checked_sub(1).filter(|own| *own < ROWS)?,
            column: column.checked_sub(1)?,
            address_length,
            attributes,
            content,
            rest,
        })
    }

    /// Its number, typed or worked out by a formula, if it has no other type.
    #[inline]
    fn number(&self) -> Option<f64> {
        let mut attributes = self.attributes;
        while let [b' ', name, b'=', b'"', rest @ ..] = attributes {
            let (value, rest) = rest.split_at(rest.iter().position(|own| *own == b'"')?);
            match (name, value) {
                (b's', _) | (b't', b"n") => attributes = &rest[1..],
                _ => return None,
            }
        }
        let content = self
            .content
            .strip_suffix(b"</v>")
            .filter(|_| attributes.is_empty())?;
        let digits = match content {
            [b'<', b'v', b'>', digits @ ..] => digits,
            [b'<', b'f', formula @ ..] => {
                let rest = &formula[memchr::memchr(b'<', formula)?..];
                rest.strip_prefix(b"</f>")
                    .unwrap_or(rest)
                    .strip_prefix(b"<v>")?
            }
            _ => return None,
        };
        fast_float2::parse(digits)
            .ok()
            .filter(|own: &f64| own.is_finite())
    }
}
