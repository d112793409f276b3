//! A file's cells as they are written, with no types.

use super::converting::is_ragged;
use super::framing::Frame;
use super::grid::Opened;
use super::headings::Headings;
use crate::address::{Letters, narrow};
use crate::definition::{TableSettings, or_default};
use crate::fetch::{Rows, typed_number};
use crate::notes::NoteCode;
use crate::read::{Format, ReadError};
use crate::sheet::Cell;
use crate::tables::{Source, Stop};

/// `skipped` rows stand between the headings and the data.
pub(crate) fn plain_rows(
    source: &dyn Source,
    settings: &TableSettings,
    skipped: u32,
) -> Result<Rows, Stop> {
    let opened = Opened::any(source, &settings.sheet)?;
    let headings = Headings::find(&opened, opened.grid(source)?, settings)?;
    let separator = match opened.format() {
        Format::Delimited { separator, .. } => separator,
        Format::Workbook(_) => b',',
        Format::Html => b';',
    };
    let (mut rows, first) = (
        Rows {
            separator,
            ..Rows::default()
        },
        headings
            .row
            .map_or(0, |own| own + 1)
            .saturating_add(skipped),
    );
    let frame = Frame {
        above: headings.above,
        may_have_notes: headings.texts.len() > 1,
        may_have_total: settings.footer_rows.is_none(),
        ..Frame::default()
    };
    let mut data = opened.data(source, frame)?;
    let least = headings
        .texts
        .iter()
        .rposition(|own| !own.is_empty())
        .map_or(0, |last| last + 1);
    while let Some(row) = data.next()? {
        // A line of one cell may be a note, which is for the loader to judge.
        if row.number() >= first && row.len() > 1 && is_ragged(row, least, headings.texts.len()) {
            let message = format!(
                "Line {} has {} cells, and should have {}. Check its separators and quotation \
                 marks.",
                row.line(),
                row.len(),
                headings.texts.len()
            );
            return Err(Stop::refused(NoteCode::RaggedRow, message));
        }
        let width = row
            .filled()
            .next_back()
            .map_or(0, |last| last + 1)
            .max(headings.texts.len());
        if width > crate::address::MAX_COLUMNS as usize {
            return Err(ReadError::TooWide(settings.sheet.clone()).into());
        }
        for at in rows.headings.len()..width {
            rows.add_heading(or_default(
                headings.texts.get(at).map_or("", String::as_str),
                &format!("Column {}", Letters(narrow(at))),
            ));
        }
        let text = |at| match row.cell(at) {
            Cell::Number(number) => typed_number(number.to_string()),
            other => other.text().into_owned(),
        };
        rows.rows
            .extend((row.number() >= first).then(|| (0..width).map(text).collect()));
    }
    Ok(rows)
}
