//! What becomes of a row with a bad cell, and the notes that say so.

use super::converting::{Field, Flat};
use super::grid::Row;
use super::inferring::is_code;
use crate::address::{Place, narrow};
use crate::definition::{Locale, OnBadCell, TableColumn};
use crate::names::quoted;
use crate::notes::{Answer, Change, NoteCode, Notes};
use crate::numbers::{Decimal, is_marker};
use crate::read::Format;
use crate::tables::cells::Unfit;
use crate::tables::{Kind, Outcome};
use crate::wording::{count, grouped};

/// A cell that does not fit its field.
pub(super) struct Fault {
    pub field: usize,
    /// Its place in the row, if the file has its column.
    pub column: Option<usize>,
    pub text: String,
    pub unfit: Unfit,
}

pub(super) struct Faults {
    notes: Notes,
    sheet: usize,
    on_bad_cell: OnBadCell,
    is_defined: bool,
    rejected: usize,
    /// Whether the load will be refused.
    pub refuses: bool,
    /// For each field, the cells that have something, and those that are not of its type.
    pub filled: Vec<usize>,
    wrong: Vec<usize>,
    /// In text with commas between its fields, whether a number that should have a decimal comma
    /// has a point, and whether one has a comma or two points.
    marks: Option<[bool; 2]>,
}

/// A text that stands for no value, as `#NA` does.
fn is_mark(text: &str) -> bool {
    is_marker(text) || text.starts_with('#') && text.len() < 12
}

impl Faults {
    pub fn new(flat: &Flat) -> Self {
        let (sheets, sheet) = flat.opened.sheets();
        Self {
            notes: Notes::new(sheets),
            sheet,
            on_bad_cell: flat.on_bad_cell,
            is_defined: flat.is_defined,
            rejected: 0,
            refuses: false,
            filled: vec![0; flat.fields.len()],
            wrong: vec![0; flat.fields.len()],
            marks: matches!(
                flat.opened.format(),
                Format::Delimited {
                    separator: b',',
                    ..
                }
            )
            .then_some([false; 2]),
        }
    }

    /// Notes a row's faults, or that it has not the `ragged` number of cells that it should.
    /// Gives them in words, and whether the row is loaded.
    pub fn take(
        &mut self,
        row: &Row<'_>,
        fields: &[Field],
        ragged: Option<usize>,
        faults: &[Fault],
    ) -> (String, bool) {
        self.rejected += 1;
        // In a ragged row nobody can tell which cell to empty.
        let is_kept = match self.on_bad_cell {
            _ if faults.iter().any(|own| fields[own.field].is_key) => false,
            OnBadCell::Flag => true,
            OnBadCell::Empty => ragged.is_none(),
            OnBadCell::Refuse | OnBadCell::Skip => false,
        };
        let outcome = match (self.on_bad_cell, is_kept) {
            (OnBadCell::Refuse, _) => None,
            (OnBadCell::Flag, true) => Some("The row is flagged."),
            (_, true) => Some("The cell is left empty."),
            (_, false) => Some("The row is skipped."),
        };
        self.refuses |= outcome.is_none();
        let mut reasons = Vec::from_iter(ragged.map(|width| self.ragged(row, width, outcome)));
        for fault in faults.iter().filter(|_| ragged.is_none() || is_kept) {
            reasons.push(self.bad_cell(row, &fields[fault.field], fault, outcome));
        }
        (reasons.join("; "), is_kept)
    }

    fn ragged(&mut self, row: &Row<'_>, width: usize, outcome: Option<&str>) -> String {
        let (at, reason) = match row.filled().next_back().filter(|_| row.len() >= width) {
            Some(at) => (
                at,
                format!("{} stands under no heading", quoted(&row.cell(at).text())),
            ),
            None => (
                row.len(),
                format!(
                    "the row ends after {}, and should have {width}",
                    count(row.len(), "cell")
                ),
            ),
        };
        let message = || {
            format!(
                "Line {}, column {}: {reason}. {}",
                row.line(),
                at + 1,
                outcome.unwrap_or("Check its separators and quotation marks.")
            )
        };
        let code = outcome.map_or(NoteCode::RaggedRow, |_| NoteCode::CellNotLoaded);
        self.notes.add(
            code,
            "",
            Place::new(self.sheet, row.number(), narrow(at)),
            message,
        );
        reason
    }

    fn bad_cell(
        &mut self,
        row: &Row<'_>,
        field: &Field,
        fault: &Fault,
        outcome: Option<&str>,
    ) -> String {
        let Fault { text, unfit, .. } = fault;
        let is_mark = *unfit == Unfit::Wrong && is_mark(text.trim());
        self.wrong[fault.field] += usize::from(!is_mark);
        self.refuses |= unfit.is_question();
        let code = match (unfit, outcome) {
            (Unfit::OpenMark, _) => NoteCode::AmbiguousNumbers,
            (Unfit::OpenOrder | Unfit::OpenYear, _) => NoteCode::AmbiguousDates,
            (_, None) => NoteCode::BadCell,
            (_, Some(_)) => NoteCode::CellNotLoaded,
        };
        let reason = format!("{} {}", quoted(text), unfit.reason(field.reader.kind));
        let ending = match (unfit, self.is_defined) {
            (Unfit::OpenMark, true) => " Set decimalMark to point or comma.".to_owned(),
            (Unfit::OpenOrder | Unfit::OpenYear, true) => {
                " Give the column a dateFormat, or set dateLocale.".to_owned()
            }
            _ if unfit.is_question() => String::new(),
            _ => format!(". {}", outcome.unwrap_or_default())
                .trim_end()
                .to_owned(),
        };
        let column = fault
            .column
            .map(|at| format!("column {} ", at + 1))
            .unwrap_or_default();
        let message = || {
            format!(
                "Line {}, {column}({}): {reason}{ending}",
                row.line(),
                field.name
            )
        };
        let subject = match unfit.is_question() {
            true => String::new(),
            false => format!(
                "{} {:?} {}",
                field.name,
                std::mem::discriminant(unfit),
                if is_mark { text } else { "" }
            ),
        };
        let place = Place::new(
            self.sheet,
            row.number(),
            narrow(fault.column.unwrap_or_default()),
        );
        let note = self.notes.add(code, &subject, place, message);
        if note.count == 1 && !self.is_defined {
            note.answers = answers(*unfit, is_mark.then_some(text.trim()));
        }
        format!("{}: {reason}", field.name)
    }

    /// Looks at a text that was read as a number.
    pub fn check_number(&mut self, row: &Row<'_>, field: &Field, text: &str) {
        if text.starts_with(['0', '+']) {
            self.check_code(row, field, text.trim());
        }
        if field.reader.decimal == Some(Decimal::Comma)
            && field
                .saved
                .as_ref()
                .is_some_and(|own| own.1.decimal.is_none())
            && let Some([has_point, has_comma]) = &mut self.marks
        {
            *has_point |= text.contains('.');
            *has_comma |= text.contains(',') || text.matches('.').count() > 1;
        }
    }

    /// Asks before a code such as `0800` becomes a number, unless a file definition says so.
    fn check_code(&mut self, row: &Row<'_>, field: &Field, text: &str) {
        let Some((at, column)) = field
            .saved
            .as_ref()
            .filter(|own| !own.1.padded && is_code(text))
        else {
            return;
        };
        let message = || {
            format!(
                "Line {} ({}): {} looks like a code, and would lose its first character as a \
                 number.",
                row.line(),
                field.name,
                quoted(text)
            )
        };
        let note = self
            .notes
            .add(NoteCode::ColumnsChanged, &field.name, Place::NONE, message);
        if note.count == 1 {
            let text = TableColumn {
                kind: Kind::Text,
                size: None,
                scale: None,
                ..column.clone()
            };
            let number = TableColumn {
                padded: true,
                ..column.clone()
            };
            let answer = |(label, column): (&str, _)| Answer {
                label: label.to_owned(),
                change: Change::TableColumn(*at, column),
            };
            note.answers = [("Make the column text", text), ("They are numbers", number)]
                .map(answer)
                .into();
        }
    }

    pub fn finish(mut self, fields: &[Field], rows: usize) -> Outcome {
        for ((field, wrong), filled) in fields.iter().zip(self.wrong).zip(self.filled) {
            // Bad cells are let through as exceptions. So many mean that the column has changed.
            if wrong > 1 && wrong * 2 > filled && !self.refuses {
                let counts = [wrong, filled].map(grouped);
                let message = format!(
                    "In the column {}, {} of {} values do not fit its type, {}.",
                    field.name, counts[0], counts[1], field.reader.kind
                );
                self.notes
                    .say(NoteCode::ColumnsChanged, Place::NONE, message);
            }
        }
        if self.marks == Some([true, false]) {
            let message = "The loader expects a decimal comma, and reads 1.234 as 1234. This file \
                           has points, and no such comma. Confirm it only if they mark thousands.";
            self.notes
                .say(NoteCode::ColumnsChanged, Place::NONE, message.to_owned())
                .answers = answers(Unfit::OpenMark, None).into_iter().take(1).collect();
        }
        Outcome {
            rows: vec![rows],
            rejected: self.rejected,
            notes: self.notes.iter().cloned().collect(),
        }
    }
}

fn answers(unfit: Unfit, mark: Option<&str>) -> Vec<Answer> {
    let answer = |label, change| Answer { label, change };
    match unfit {
        Unfit::OpenOrder => Locale::ALL
            .map(|own| answer(own.0.title(), Change::Dates(own.0)))
            .into(),
        Unfit::OpenYear => {
            let month = |own: u32| crate::dates::MONTH_NAMES[own as usize - 1];
            Locale::ALL
                .map(|own| {
                    answer(
                        format!("{}, from {}", own.1, month(own.3)),
                        Change::Dates(own.0),
                    )
                })
                .into()
        }
        Unfit::OpenMark => [
            (Decimal::Point, "A point: 1,234.5"),
            (Decimal::Comma, "A comma: 1.234,5"),
        ]
        .map(|own| answer(own.1.to_owned(), Change::TableDecimal(own.0)))
        .into(),
        _ => Vec::from_iter(mark.map(|own| {
            answer(
                format!("Take {} as empty", quoted(own)),
                Change::Empty(own.to_owned()),
            )
        })),
    }
}
