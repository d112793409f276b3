//! Files that are text: which kind they are, once decoded.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{Format, ReadError, Slot, delimited, html};
use crate::sheet::is_blank;

pub(super) fn read(bytes: &[u8]) -> Result<(Format, Vec<Slot>), ReadError> {
    let (text, encoding, _) = encoding(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes);
    let start = text.trim_start_matches(is_blank);
    if start.is_empty() {
        return Err(ReadError::Empty);
    }
    if let Some(kind) = other_kind(start) {
        return Err(ReadError::NotAWorkbook(kind));
    }
    if html::is_html(start) {
        return Ok((Format::Html, html::read(start)?));
    }
    let (sheet, separator) = delimited::read(&text)?;
    let format = Format::Delimited {
        separator,
        encoding: encoding.name(),
    };
    Ok((format, vec![Slot::read(sheet, Vec::new())]))
}

/// A whole text, in whatever encoding it has.
pub fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding(bytes)
        .unwrap_or(encoding_rs::UTF_8)
        .decode(bytes)
        .0
}

/// The encoding of a text, unless it starts with a byte-order mark, which then counts.
pub(crate) fn encoding(mut text: impl BufRead) -> io::Result<&'static Encoding> {
    // The detector's time goes to each byte it is fed, and lines of ASCII tell it nothing.
    const ENOUGH: usize = 1 << 18;
    let (mut detector, mut fed) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
    let mut lines = Vec::new();
    while fed < ENOUGH && text.by_ref().take(1 << 16).read_to_end(&mut lines)? > 0 {
        text.by_ref().take(1 << 16).read_until(b'\n', &mut lines)?;
        if !lines.is_ascii() {
            for line in lines
                .split_inclusive(|byte| *byte == b'\n')
                .filter(|own| !own.is_ascii())
            {
                detector.feed(line, false);
                fed += line.len();
            }
        }
        lines.clear();
    }
    Ok(detector.guess(None, Utf8Detection::Allow))
}

/// What a file is, if it is nothing that holds cells.
pub(crate) fn other_kind(text: &str) -> Option<&'static str> {
    let head: String = text.chars().take(2000).collect();
    let controls = head
        .chars()
        .filter(|c| c.is_control() && !c.is_whitespace());
    let squeezed: String = head.split_whitespace().take(4).collect();
    if head.starts_with("%PDF") {
        Some("a PDF document")
    } else if controls.count() > 2 {
        Some("an image or other binary data")
    } else if ["{\"", "[{", "[["]
        .iter()
        .any(|start| squeezed.starts_with(start))
    {
        Some("JSON")
    } else if head.starts_with("<?xml") && !head.to_lowercase().contains("<html") {
        Some("XML")
    } else {
        None
    }
}
