//! Which rows of a file are its data: not its headings, its total or its notes.

use super::grid::{Grid, Opened, Row};
use crate::address::{Place, narrow};
use crate::notes::{Answer, Change, NoteCode, Notes};
use crate::read::Workbook;
use crate::sheet::{Cell, Merge, Sheet};
use crate::tables::{Source, Stop};

/// The most lines of notes that are looked for under a table.
const MOST_NOTES: usize = 30;
const TOTALS: [&str; 10] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "totaal",
    "totale",
    "total général",
    "gesamt",
    "summe",
    "合計",
];

/// Where the rows of data stand in a file.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// The filled rows above them.
    pub above: usize,
    /// The filled rows under them.
    pub below: usize,
    /// Whether notes may follow them, each alone in its row, after a blank one.
    pub may_have_notes: bool,
    /// Whether a last row that is labelled as their total is left out.
    pub may_have_total: bool,
}

pub(super) struct Data<'a> {
    grid: Grid<'a>,
    frame: Frame,
    headings: Vec<String>,
    current: Option<Row<'a>>,
    /// Whether an earlier row is labelled as a total, which makes that a category like any other.
    has_total: bool,
    merged: Option<Merged<'a>>,
    sheet: usize,
    notes: Notes,
}

impl Opened {
    pub fn data<'a>(&'a self, source: &'a dyn Source, frame: Frame) -> Result<Data<'a>, Stop> {
        let (mut grid, mut headings) = (self.grid(source)?, Vec::new());
        for _ in 0..frame.above {
            grid.peek(1)?;
            headings = grid
                .pop()
                .filter(|own| own.filled().count() > 1)
                .map(|own| own.texts())
                .unwrap_or_default();
        }
        let merged = match self {
            Self::Book(workbook, sheet) => Some(Merged {
                workbook,
                sheet: workbook.sheet(*sheet)?,
                ahead: None,
                open: Vec::new(),
            }),
            Self::Text { .. } => None,
        };
        let (sheets, sheet) = self.sheets();
        Ok(Data {
            grid,
            frame,
            headings,
            current: None,
            has_total: false,
            merged,
            sheet,
            notes: Notes::new(sheets),
        })
    }
}

fn is_total(row: &Row<'_>) -> bool {
    let Some(Cell::Text(label)) = row.filled().next().map(|at| row.cell(at)) else {
        return false;
    };
    let label = label.trim_matches([' ', ':']);
    !label.starts_with(|own: char| own.is_ascii_digit())
        && TOTALS.iter().any(|own| own.eq_ignore_ascii_case(label))
}

impl<'a> Data<'a> {
    pub fn next(&mut self) -> Result<Option<&Row<'a>>, Stop> {
        while !self.is_at_end()? {
            let last = std::mem::replace(&mut self.current, self.grid.pop());
            self.grid.reuse(last);
            let Some(row) = &mut self.current else { break };
            let place = Place::new(self.sheet, row.number(), 0);
            let (line, repeats) = (row.line(), |(at, own): (usize, &String)| {
                row.cell(at).text() == **own
            });
            if !self.headings.is_empty() && self.headings.iter().enumerate().all(repeats) {
                let message = || format!("Line {line} repeats the headings, and is not loaded.");
                self.notes
                    .add(NoteCode::RowsAround, "headings", place, message);
                continue;
            }
            self.merged.iter_mut().for_each(|own| own.fill(row));
            let is_total = !self.has_total && is_total(row);
            self.has_total |= is_total;
            if is_total && self.is_at_end()? && self.leaves_total_out(line, place) {
                break;
            }
            return Ok(self.current.as_ref());
        }
        Ok(None)
    }

    fn leaves_total_out(&mut self, line: u32, place: Place) -> bool {
        if self.frame.may_have_total {
            let message = format!("The total in line {line} is not loaded.");
            self.notes.say(NoteCode::RowsAround, place, message).answers = vec![Answer {
                label: "Load it as a row".to_owned(),
                change: Change::FooterRows(0),
            }];
        } else {
            let message = format!(
                "Line {line} looks like a total, and is loaded as a row. Count it as a footer row \
                 to leave it out."
            );
            self.notes.say(NoteCode::TotalLoaded, place, message);
        }
        self.frame.may_have_total
    }

    fn is_at_end(&mut self) -> Result<bool, Stop> {
        let ahead = self.grid.peek(self.frame.below + 1)?;
        if ahead.len() <= self.frame.below {
            return Ok(true);
        }
        let follows_gap = |last: &Row<'_>| ahead[0].number() > last.number() + 1;
        if !self.frame.may_have_notes || !self.current.as_ref().is_some_and(follows_gap) {
            return Ok(false);
        }
        let is_note = |row: &Row<'_>| row.filled().count() == 1 && row.cell(0).text().contains(' ');
        for at in 0..=MOST_NOTES {
            match self.grid.peek(at + 1)?.get(at) {
                Some(row) if is_note(row) => {}
                rest => return Ok(rest.is_none()),
            }
        }
        Ok(false)
    }

    /// What was left out, once the data has ended.
    pub fn finish(mut self) -> Notes {
        while let Some(row) = self.grid.pop() {
            let message = || {
                format!(
                    "Rows under the data are not loaded, from line {} on.",
                    row.line()
                )
            };
            self.notes.add(
                NoteCode::RowsAround,
                "",
                Place::new(self.sheet, row.number(), 0),
                message,
            );
        }
        self.notes
    }
}

/// A label that is merged over several rows counts for each. An amount does not: it would count
/// several times in a sum.
struct Merged<'a> {
    workbook: &'a Workbook,
    sheet: &'a Sheet,
    /// Those that start further down, the nearest last. Finding them costs a pass over the sheet.
    ahead: Option<Vec<&'a Merge>>,
    open: Vec<&'a Merge>,
}

impl<'a> Merged<'a> {
    fn fill(&mut self, row: &mut Row<'a>) {
        let Row::Sheet(row, merged) = row else { return };
        if narrow(row.len()) == self.sheet.width {
            return;
        }
        let ahead = self.ahead.get_or_insert_with(|| {
            let mut all: Vec<_> = self.workbook.merges(self.sheet).iter().collect();
            all.sort_unstable_by_key(|own| std::cmp::Reverse(own.rows.start));
            all
        });
        self.open.extend(std::iter::from_fn(|| {
            ahead.pop_if(|own| own.rows.start < row.number)
        }));
        self.open.retain(|own| own.rows.end > row.number);
        for Merge { rows, columns } in &self.open {
            let first = self.sheet.row(rows.start);
            let cell = first.cell(columns.start);
            if !matches!(cell, Cell::Number(_)) || first.within(&(0..columns.start)).is_empty() {
                merged.push((columns.start as usize, cell));
            }
        }
    }
}
