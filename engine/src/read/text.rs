//! Files that are text: which kind they are, once decoded.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::{Format, ReadError, Slot, delimited, html};
use crate::sheet::is_blank;

pub(super) fn read(bytes: &[u8]) -> Result<(Format, Vec<Slot>), ReadError> {
    let (text, encoding) = decode(bytes);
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

fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    // The detector's time goes to each byte it is fed, and lines of ASCII tell it nothing.
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines.filter(|line| !line.is_ascii()).take(2000) {
        detector.feed(line, false);
    }
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// What a file is, if it is nothing that holds cells.
fn other_kind(text: &str) -> Option<&'static str> {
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
