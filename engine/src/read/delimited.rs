//! Delimited text. A row is a record's number, with blank lines counted.

use foldhash::HashMap;

use super::ReadError;
use crate::address::narrow;
use crate::sheet::{Sheet, SheetBuilder};

/// In order of trust: commas also stand in numbers and prose, so they lose a tie.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];

/// A last record of our own. Only a quotation that is never closed can swallow it.
const END: &str = "\u{1}";

pub(super) fn name_of(separator: u8) -> String {
    match separator {
        b'\t' => "tabs".to_owned(),
        b';' => "semicolons".to_owned(),
        b',' => "commas".to_owned(),
        other => format!("“{}”", char::from(other)),
    }
}

pub(super) fn read(text: &str) -> Result<(Sheet, u8), ReadError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n" + END;
    // Excel takes a `sep=` line as an instruction and does not show it as a row.
    let (separator, text) = match text.as_bytes() {
        [
            b's' | b'S',
            b'e' | b'E',
            b'p' | b'P',
            b'=',
            separator,
            b'\n',
            ..,
        ] => (*separator, &text[6..]),
        _ => (sniff(&text), &text[..]),
    };
    let mut builder = SheetBuilder::new(0, "Sheet1");
    let mut reader = reader(text, separator);
    let mut record = csv::StringRecord::new();
    let mut row = 0;
    loop {
        let start = usize::try_from(reader.position().byte()).unwrap_or(text.len());
        let blank_lines = text.as_bytes()[start..].iter();
        row += narrow(blank_lines.take_while(|byte| **byte == b'\n').count());
        if !reader.read_record(&mut record).unwrap_or(false) {
            return Err(ReadError::OpenQuote(row));
        }
        if record.as_slice() == END && reader.position().byte() == text.len() as u64 {
            return Ok((builder.finish(), separator));
        }
        for (column, field) in (0..).zip(&record) {
            let cell = builder.text(unwrapped(field));
            builder.push(row, column, cell)?;
        }
        row += 1;
    }
}

/// Takes the text out of `="0600"`, which exports write to keep Excel from reading a number,
/// and out of quotation marks that follow a space.
fn unwrapped(field: &str) -> &str {
    let quoted = field.strip_prefix("=\"").or(field.strip_prefix(" \""));
    let inner = quoted.and_then(|quoted| quoted.trim_end().strip_suffix('"'));
    inner.unwrap_or(field)
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The separator that splits the most lines into the same number of fields. Titles and
/// footnotes split otherwise or not at all, and so have no say.
fn sniff(text: &str) -> u8 {
    let agreeing = SEPARATORS.map(|separator| {
        let mut lines_by_width = HashMap::<usize, usize>::default();
        for record in reader(text, separator).byte_records().take(300).flatten() {
            *lines_by_width.entry(record.len()).or_default() += 1;
        }
        lines_by_width.remove(&1);
        let most = lines_by_width.values().copied().max().unwrap_or_default();
        // Lines of uneven length still split, so they count for half.
        most + lines_by_width.values().sum::<usize>()
    });
    let best = agreeing.into_iter().max().unwrap_or_default();
    let mut candidates = SEPARATORS.into_iter().zip(agreeing);
    let trusted = candidates.find(|(_, lines)| *lines > 0 && lines * 10 >= best * 6);
    trusted.map_or(b',', |(separator, _)| separator)
}
