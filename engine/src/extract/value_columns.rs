//! Which columns of a table hold values, and which hold their flags.

use super::axis::Guide;
use super::{Extraction, Located};
use crate::definition::{OtherColumns, Role};
use crate::names::{fold, heading_key, quoted};
use crate::notes::{Line, NoteCode};
use crate::numbers::{Written, is_marker};
use crate::sheet::Cell;

/// The longest text that counts as a flag, in characters.
pub(crate) const LONGEST_FLAG: usize = 12;

pub(super) struct ValueColumn<'a> {
    pub column: u32,
    pub flags: Option<u32>,
    /// The field that the layout sends it to, if not the value field.
    pub field: &'a str,
}

impl<'a> Extraction<'a> {
    /// A table's columns of values, and the cells of each heading row above them.
    pub(super) fn value_columns(
        &mut self,
        located: &Located<'a>,
    ) -> (Vec<ValueColumn<'a>>, Vec<Guide<'a>>) {
        let listed_as = |at: u32| {
            let index = located.columns.iter().position(|own| *own == Some(at))?;
            Some(&located.region.columns[index])
        };
        let is_label = |at: &u32| {
            listed_as(*at).is_some_and(|own| !matches!(own.role, Role::Value | Role::Unused))
        };
        let positions: Vec<_> = located.span.clone().filter(|at| !is_label(at)).collect();
        let mut guides = self.heading_guides(located, &positions);
        let unused = located
            .region
            .columns
            .iter()
            .filter(|own| own.role == Role::Unused);
        let unused: Vec<_> = unused.map(|column| heading_key(&column.heading)).collect();
        let is_unused = |index: usize| {
            let mut cells = guides
                .iter()
                .map(|guide| guide.cells[index])
                .filter(|own| !own.is_empty());
            !unused.is_empty() && cells.any(|cell| unused.contains(&heading_key(&cell.text())))
        };
        let mut columns: Vec<ValueColumn<'a>> = Vec::new();
        let mut kept = Vec::new();
        for (index, &column) in positions.iter().enumerate() {
            let listed = listed_as(column);
            let previous = columns.last_mut().filter(|own| own.column + 1 == column);
            let field = match (listed, previous) {
                (Some(listed), _) if listed.role == Role::Value => listed.name.trim(),
                (Some(_), _) => continue,
                (None, Some(previous)) if self.holds_flags(located, column) => {
                    previous.flags = Some(column);
                    continue;
                }
                (None, _) if is_unused(index) => continue,
                (None, _)
                    if !is_beside_its_date(&guides, index) && !self.is_read(located, column) =>
                {
                    continue;
                }
                (None, _) => "",
            };
            columns.push(ValueColumn {
                column,
                flags: None,
                field,
            });
            kept.push(index);
        }
        guides.iter_mut().for_each(|guide| guide.keep(&kept));
        (columns, guides)
    }

    fn heading_guides(&self, located: &Located<'a>, positions: &[u32]) -> Vec<Guide<'a>> {
        let guides = located.listed_headings().map(|(index, heading, row)| {
            let cells = positions
                .iter()
                .map(|column| located.sheet.cell(row, *column));
            Guide::new(
                Line::Heading(index),
                heading.meaning(),
                row,
                cells.collect(),
            )
        });
        self.filled(located, guides.collect(), positions)
    }

    /// Whether a column that the region does not list is read. One that is not gets a warning.
    fn is_read(&mut self, located: &Located<'_>, column: u32) -> bool {
        let Some((row, heading)) = located.heading_of(column) else {
            return false;
        };
        let heading = quoted(&heading.text());
        let message = match located.region.other_columns {
            OtherColumns::Unused => format!("The column {heading} is new, and is not read."),
            OtherColumns::Values if self.holds_only_words(located, column) => {
                format!("The column {heading} holds no numbers, and is not read.")
            }
            OtherColumns::Values => return true,
        };
        (self.extract.notes).say(
            NoteCode::ColumnNotRead,
            located.sheet.place(row, column),
            message,
        );
        false
    }

    /// Whether a column has words, and nothing that could be a value.
    fn holds_only_words(&self, located: &Located<'_>, column: u32) -> bool {
        let is_zero = |text: &str| self.layout.zero.iter().any(|own| fold(own) == fold(text));
        let mut has_word = false;
        for row in located.sheet.rows(located.rows.clone()) {
            match row.cell(column) {
                Cell::Empty => {}
                Cell::Text(text) if !text.contains(char::is_numeric) && !is_zero(text) => {
                    has_word |= !is_marker(text) && !self.labels.means_empty(text);
                }
                _ => return false,
            }
        }
        has_word
    }

    fn holds_flags(&self, located: &Located<'_>, column: u32) -> bool {
        if !located.region.flag_columns {
            return false;
        }
        let is_number = |cell| match cell {
            Cell::Text(text) => Written::read(text).is_some(),
            other => matches!(other, Cell::Number(_)),
        };
        let mut has_flag = false;
        for row in located.sheet.rows(located.rows.clone()) {
            let cell = row.cell(column);
            if is_number(cell) {
                return false;
            }
            has_flag |= matches!(cell, Cell::Text(text)
                if text.trim().chars().count() <= LONGEST_FLAG
                    && (!is_marker(text) || text.contains(['*', '†']))
                    && !self.labels.means_empty(text))
                && is_number(row.cell(column - 1));
        }
        has_flag
    }
}

/// Whether a column's only heading is the date that is carried from the column before it.
fn is_beside_its_date(guides: &[Guide<'_>], index: usize) -> bool {
    matches!(guides, [only]
        if only.meaning.role.is_date() && only.is_carried(index) && !only.is_carried(index - 1))
}
