//! The filled cells of a sheet, in memory that follows their number. Every format ends here.

use std::borrow::Cow;
use std::ops::Range;

use chrono::{NaiveDateTime, NaiveTime};

use crate::address::{MAX_COLUMNS, MAX_ROWS, Place, narrow};
use crate::read::ReadError;

/// The most filled cells that one sheet may have.
pub const MAX_CELLS: usize = 30_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<Text> {
    Empty,
    Number(f64),
    Text(Text),
    Date(NaiveDateTime),
    Time(NaiveTime),
    Boolean(bool),
    Fault(Fault),
}

/// A cell as it is read from a sheet.
pub type CellRef<'a> = Cell<&'a str>;

/// Why a cell that should have a value has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    NoResult,
    DivisionByZero,
    NotAvailable,
    Name,
    Null,
    Number,
    Reference,
    Value,
}

pub(crate) const NO_RESULT: &str =
    "A formula has no stored result. Open the workbook in Excel and save it.";

impl Fault {
    pub fn text(self) -> &'static str {
        match self {
            Self::NoResult => "=…",
            Self::DivisionByZero => "#DIV/0!",
            Self::NotAvailable => "#N/A",
            Self::Name => "#NAME?",
            Self::Null => "#NULL!",
            Self::Number => "#NUM!",
            Self::Reference => "#REF!",
            Self::Value => "#VALUE!",
        }
    }
}

impl<Text> Cell<Text> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    fn map<Other>(self, convert: impl FnOnce(Text) -> Other) -> Cell<Other> {
        match self {
            Self::Empty => Cell::Empty,
            Self::Number(number) => Cell::Number(number),
            Self::Text(text) => Cell::Text(convert(text)),
            Self::Date(date) => Cell::Date(date),
            Self::Time(time) => Cell::Time(time),
            Self::Boolean(boolean) => Cell::Boolean(boolean),
            Self::Fault(fault) => Cell::Fault(fault),
        }
    }
}

impl<'a> CellRef<'a> {
    /// The cell as text. The number 8166 is `8166`, so it matches the text `8166`.
    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Date(date) if date.time() == NaiveTime::MIN => date.date().to_string().into(),
            Self::Date(date) => date.to_string().into(),
            Self::Time(time) => time.to_string().into(),
            Self::Boolean(true) => "TRUE".into(),
            Self::Boolean(false) => "FALSE".into(),
            Self::Fault(fault) => fault.text().into(),
        }
    }

    /// A key that is equal for equal cells.
    pub(crate) fn identity(self) -> (u64, Cow<'a, str>) {
        match self {
            Self::Number(number) => (number.to_bits() ^ 1, "".into()),
            other => (0, other.text()),
        }
    }
}

/// A text in a sheet's one buffer of texts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextSpan {
    start: u32,
    end: u32,
}

/// Cells that are shown as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// The sheet's position in its file.
    pub index: usize,
    pub name: String,
    /// One more than the last filled column.
    pub width: u32,
    row_numbers: Vec<u32>,
    row_starts: Vec<usize>,
    columns: Vec<u32>,
    cells: Vec<Cell<TextSpan>>,
    texts: String,
}

/// The filled cells of one row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub number: u32,
    columns: &'a [u32],
    cells: &'a [Cell<TextSpan>],
    texts: &'a str,
}

/// Finds `wanted` in sorted numbers, at once where they have no gaps.
fn position(sorted: &[u32], wanted: u32) -> Option<usize> {
    let guess = wanted.checked_sub(*sorted.first()?)? as usize;
    if sorted.get(guess) == Some(&wanted) {
        return Some(guess);
    }
    sorted.binary_search(&wanted).ok()
}

impl<'a> Row<'a> {
    fn resolve(self, cell: Cell<TextSpan>) -> CellRef<'a> {
        cell.map(|span| &self.texts[span.start as usize..span.end as usize])
    }

    pub fn cell(self, column: u32) -> CellRef<'a> {
        position(self.columns, column).map_or(Cell::Empty, |at| self.resolve(self.cells[at]))
    }

    /// The filled cells with their columns, from the left.
    pub fn cells(self) -> impl DoubleEndedIterator<Item = (u32, CellRef<'a>)> + Clone {
        let cells = self.columns.iter().zip(self.cells);
        cells.map(move |(column, cell)| (*column, self.resolve(*cell)))
    }

    /// The part of the row that lies in `columns`.
    pub fn within(self, columns: &Range<u32>) -> Self {
        let start = self.columns.partition_point(|at| *at < columns.start);
        let end = self.columns.partition_point(|at| *at < columns.end);
        let span = start..end.max(start);
        Self {
            columns: &self.columns[span.clone()],
            cells: &self.cells[span],
            ..self
        }
    }

    /// The number of filled cells.
    pub fn len(self) -> usize {
        self.cells.len()
    }

    pub fn is_empty(self) -> bool {
        self.cells.is_empty()
    }
}

impl Sheet {
    /// One more than the last filled row.
    pub fn height(&self) -> u32 {
        self.row_numbers.last().map_or(0, |last| last + 1)
    }

    pub fn place(&self, row: u32, column: u32) -> Place {
        Place::new(self.index, row, column)
    }

    pub fn cell(&self, row: u32, column: u32) -> CellRef<'_> {
        self.row(row).cell(column)
    }

    pub fn row(&self, number: u32) -> Row<'_> {
        let span = position(&self.row_numbers, number).map_or(0..0, |at| self.row_span(at));
        self.row_of(number, span)
    }

    /// The rows in `numbers` that have a filled cell.
    pub fn rows(&self, numbers: Range<u32>) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let start = self.row_numbers.partition_point(|row| *row < numbers.start);
        let end = self.row_numbers.partition_point(|row| *row < numbers.end);
        (start..end).map(|at| self.row_of(self.row_numbers[at], self.row_span(at)))
    }

    pub fn all_rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.rows(0..u32::MAX)
    }

    /// A copy in which each of these merges has its value on every row that has any.
    pub(crate) fn filled_down<'a>(&self, merges: impl Iterator<Item = &'a Merge>) -> Self {
        let mut copy = SheetBuilder {
            sheet: self.clone(),
            last: None,
            late: Vec::new(),
        };
        for Merge { rows, columns } in merges {
            let first = self.row(rows.start);
            if let Some(at) = position(first.columns, columns.start) {
                let covered = self
                    .rows(rows.start + 1..rows.end)
                    .take(MAX_CELLS.saturating_sub(copy.late.len()));
                copy.late
                    .extend(covered.map(|own| (own.number, columns.start, first.cells[at])));
            }
        }
        copy.finish()
    }

    fn row_span(&self, at: usize) -> Range<usize> {
        let end = self.row_starts.get(at + 1).copied();
        self.row_starts[at]..end.unwrap_or(self.cells.len())
    }

    fn row_of(&self, number: u32, span: Range<usize>) -> Row<'_> {
        Row {
            number,
            columns: &self.columns[span.clone()],
            cells: &self.cells[span],
            texts: &self.texts,
        }
    }
}

/// Collects the cells that a reader finds, in any order.
pub(crate) struct SheetBuilder {
    sheet: Sheet,
    last: Option<(u32, u32)>,
    /// Cells that came after one below or to the right of them.
    late: Vec<(u32, u32, Cell<TextSpan>)>,
}

impl SheetBuilder {
    pub fn new(index: usize, name: &str) -> Self {
        let name = name.to_owned();
        Self {
            sheet: Sheet {
                index,
                name,
                ..Sheet::default()
            },
            last: None,
            late: Vec::new(),
        }
    }

    pub fn reserve(&mut self, cells: usize) {
        self.sheet.columns.reserve_exact(cells);
        self.sheet.cells.reserve_exact(cells);
    }

    /// Stores a text, so that any number of cells can hold it. A blank text is an empty cell.
    pub fn text(&mut self, text: &str) -> Cell<TextSpan> {
        let texts = &mut self.sheet.texts;
        let start = narrow(texts.len());
        if text.trim_matches(is_blank).is_empty() {
            return Cell::Empty;
        }
        // Postgres can store no NUL, and no spreadsheet shows one.
        texts.extend(text.split('\0'));
        let end = narrow(texts.len());
        Cell::Text(TextSpan { start, end })
    }

    pub fn push(&mut self, row: u32, column: u32, cell: Cell<TextSpan>) -> Result<(), ReadError> {
        if cell.is_empty() {
            return Ok(());
        }
        if column >= MAX_COLUMNS || row >= MAX_ROWS {
            return Err(ReadError::TooWide(self.sheet.name.clone()));
        }
        if self.sheet.cells.len() + self.late.len() >= MAX_CELLS {
            return Err(ReadError::TooManyCells);
        }
        if self.last >= Some((row, column)) {
            self.late.push((row, column, cell));
        } else {
            self.append(row, column, cell);
        }
        Ok(())
    }

    fn append(&mut self, row: u32, column: u32, cell: Cell<TextSpan>) {
        let sheet = &mut self.sheet;
        if sheet.row_numbers.last() != Some(&row) {
            sheet.row_numbers.push(row);
            sheet.row_starts.push(sheet.cells.len());
        }
        sheet.columns.push(column);
        sheet.cells.push(cell);
        sheet.width = sheet.width.max(column + 1);
        self.last = Some((row, column));
    }

    pub fn finish(mut self) -> Sheet {
        if self.late.is_empty() {
            return self.sheet;
        }
        let mut cells = std::mem::take(&mut self.late);
        for row in self.sheet.all_rows() {
            let stored = row.columns.iter().zip(row.cells);
            cells.extend(stored.map(|(column, cell)| (row.number, *column, *cell)));
        }
        cells.sort_by_key(|(row, column, _)| (*row, *column));
        cells.dedup_by_key(|(row, column, _)| (*row, *column));
        let mut sorted = Self::new(self.sheet.index, &self.sheet.name);
        sorted.sheet.texts = self.sheet.texts;
        for (row, column, cell) in cells {
            sorted.append(row, column, cell);
        }
        sorted.sheet
    }
}

/// Whether a character shows nothing.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\u{200B}' | '\u{FEFF}')
}
