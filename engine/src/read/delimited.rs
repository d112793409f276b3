//! Delimited text. A row is a record's number, with blank lines counted.

use foldhash::HashMap;

use super::{Dialect, ReadError, Record, Records};
use crate::sheet::{MAX_CELLS, Sheet, SheetBuilder};

/// In order of trust: commas also stand in numbers and prose, so they lose a tie.
const SEPARATORS: [u8; 4] = *b"\t;|,";

pub(crate) fn name_of(separator: u8) -> String {
    match separator {
        b'\t' => "tabs".to_owned(),
        b';' => "semicolons".to_owned(),
        b',' => "commas".to_owned(),
        other => format!("“{}”", char::from(other)),
    }
}

pub(super) fn read(text: &str) -> Result<(Sheet, u8), ReadError> {
    let (separator, start) = separator(text);
    let text = &text.as_bytes()[start..];
    // Counting first refuses too many cells before they have filled the memory.
    if text.len() > 2 * MAX_CELLS {
        let mut count = 0;
        each_record(text, separator, |record| {
            count += record.fields().filter(|own| !own.is_empty()).count();
            (count <= MAX_CELLS).ok_or(ReadError::TooManyCells)
        })?;
    }
    let mut builder = SheetBuilder::new(0, "Sheet1");
    each_record(text, separator, |record| {
        (0..).zip(record.fields()).try_for_each(|(column, field)| {
            let cell = builder.text(unwrapped(field));
            builder.push(record.row, column, cell)
        })
    })?;
    Ok((builder.finish(), separator))
}

fn each_record(
    text: &[u8],
    separator: u8,
    mut take: impl FnMut(&Record) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let (mut records, mut record) = (
        Records::new(text, Dialect::with(separator)),
        Record::default(),
    );
    let own = |error: std::io::Error| error.downcast().unwrap_or(ReadError::CutOff);
    while records.read(&mut record).map_err(own)? {
        take(&record)?;
    }
    Ok(())
}

/// The separator of a text, and where its records start. Excel takes a `sep=` line as an
/// instruction, and does not show it as a row.
pub(crate) fn separator(text: &str) -> (u8, usize) {
    match text.as_bytes() {
        [
            b's' | b'S',
            b'e' | b'E',
            b'p' | b'P',
            b'=',
            separator,
            rest @ ..,
        ] => match rest {
            [b'\r', b'\n', ..] => (*separator, 7),
            [b'\r' | b'\n', ..] => (*separator, 6),
            _ => (sniff(text), 0),
        },
        _ => (sniff(text), 0),
    }
}

/// Takes the text out of `="0600"`, which exports write to keep Excel from reading a number,
/// and out of quotation marks that follow a space.
pub(crate) fn unwrapped(field: &str) -> &str {
    let quoted = field.strip_prefix("=\"").or(field.strip_prefix(" \""));
    let inner = quoted.and_then(|quoted| quoted.trim_end().strip_suffix('"'));
    inner.unwrap_or(field)
}

/// The separator that splits the most lines into the same number of fields. Titles and
/// footnotes split otherwise or not at all, and so have no say.
fn sniff(text: &str) -> u8 {
    let agreeing = SEPARATORS.map(|separator| {
        let mut lines_by_width = HashMap::<usize, usize>::default();
        let mut records = Records::new(text.as_bytes(), Dialect::with(separator));
        let mut record = Record::default();
        for _ in 0..300 {
            if !records.read(&mut record).unwrap_or(false) {
                break;
            }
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
