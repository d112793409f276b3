//! The rows of a sheet or of delimited text, one at a time, with a look at those to come.

use std::collections::VecDeque;
use std::io::Read;

use encoding_rs::Encoding;

use crate::address::narrow;
use crate::definition::InputFormat;
use crate::names::quoted;
use crate::notes::NoteCode;
use crate::read::{
    self, Dialect, Format, MAX_FILE_SIZE, MAX_ROW_SIZE, ReadError, Record, Records, Workbook,
};
use crate::sheet::{self, Cell, CellRef, Sheet, is_blank};
use crate::tables::source::{self, Text};
use crate::tables::{Source, Stop};

/// A file, ready to be read any number of times.
pub(super) enum Opened {
    Text {
        encoding: &'static Encoding,
        dialect: Dialect,
        /// The length of a `sep=` line.
        start: usize,
    },
    Book(Box<Workbook>, usize),
}

impl Opened {
    /// Tells a file by its content.
    pub fn any(source: &dyn Source, sheet: &str) -> Result<Self, Stop> {
        let mut bytes = Vec::new();
        source.open()?.take(4).read_to_end(&mut bytes)?;
        if ![b"PK\x03\x04", b"\xD0\xCF\x11\xE0"]
            .iter()
            .any(|own| bytes == **own)
        {
            let encoding = source::encoding(source, "")?;
            let head = source::head(source, encoding)?;
            if !read::is_html(head.trim_start_matches(is_blank)) {
                return Self::delimited(source, &head, encoding);
            }
        }
        bytes.clear();
        source
            .open()?
            .take(MAX_FILE_SIZE as u64 + 1)
            .read_to_end(&mut bytes)?;
        let workbook = Workbook::open(bytes)?;
        let sheet = sheet_of(&workbook, sheet)?;
        Ok(Self::Book(workbook.into(), sheet))
    }

    fn delimited(
        source: &dyn Source,
        head: &str,
        encoding: &'static Encoding,
    ) -> Result<Self, Stop> {
        if let format @ (InputFormat::Json | InputFormat::Xml) = source::format_of(source)? {
            let message = format!(
                "The file is {}. Load it with a source, whose file definition says where its rows \
                 are.",
                format.title()
            );
            return Err(Stop::refused(NoteCode::UnreadableFile, message));
        }
        match head.trim_start_matches(is_blank) {
            "" => Err(ReadError::Empty.into()),
            start => match read::other_kind(start) {
                Some(kind) => Err(ReadError::NotAWorkbook(kind).into()),
                None => {
                    let (separator, start) = read::separator(head);
                    Ok(Self::Text {
                        encoding,
                        dialect: Dialect::with(separator),
                        start,
                    })
                }
            },
        }
    }

    pub fn format(&self) -> Format {
        match self {
            Self::Text {
                encoding, dialect, ..
            } => Format::Delimited {
                separator: dialect.separator,
                encoding: encoding.name(),
            },
            Self::Book(workbook, _) => workbook.format.clone(),
        }
    }

    /// The names of all sheets, and the position of the one that is read.
    pub fn sheets(&self) -> (Vec<String>, usize) {
        match self {
            Self::Text { .. } => (vec!["Sheet1".to_owned()], 0),
            Self::Book(workbook, sheet) => (workbook.names(), *sheet),
        }
    }

    pub fn grid<'a>(&'a self, source: &'a dyn Source) -> Result<Grid<'a>, Stop> {
        Ok(match self {
            Self::Book(workbook, sheet) => Grid::of(workbook.sheet(*sheet)?),
            Self::Text {
                encoding,
                dialect,
                start,
            } => {
                let mut text = source::text(source, encoding)?;
                std::io::copy(&mut text.by_ref().take(*start as u64), &mut std::io::sink())?;

                Grid::new(Rows::Text(Records::new(text, *dialect).into()))
            }
        })
    }
}

fn sheet_of(workbook: &Workbook, name: &str) -> Result<usize, Stop> {
    if workbook.sheet_count() == 1 {
        return Ok(0);
    }
    if !name.is_empty() {
        let message = format!(
            "The workbook has no sheet {}. It has {}.",
            quoted(name),
            workbook.names().join(", ")
        );
        return workbook
            .find(name)
            .ok_or_else(|| Stop::refused(NoteCode::MissingSheet, message));
    }
    let size = |at: &usize| {
        (
            !workbook.is_hidden(*at),
            workbook.sheet(*at).map_or(0, |own| own.all_rows().count()),
        )
    };
    Ok((0..workbook.sheet_count())
        .rev()
        .max_by_key(size)
        .ok_or(ReadError::NoSheets)?)
}

pub(super) enum Row<'a> {
    Text(Record),
    /// With the cells that are merged into it from above.
    Sheet(sheet::Row<'a>, Vec<(usize, CellRef<'a>)>),
}

impl Row<'_> {
    /// From 0, as a spreadsheet would count it.
    pub fn number(&self) -> u32 {
        match self {
            Self::Text(record) => record.row,
            Self::Sheet(row, _) => row.number,
        }
    }

    /// From 1, as a text editor would.
    pub fn line(&self) -> u32 {
        match self {
            Self::Text(record) => record.line,
            Self::Sheet(row, _) => row.number + 1,
        }
    }

    pub fn cell(&self, at: usize) -> CellRef<'_> {
        match self {
            Self::Text(record) => match record.field(at).map(read::unwrapped) {
                None | Some("") => Cell::Empty,
                Some(text) => Cell::Text(text),
            },
            Self::Sheet(row, merged) => merged
                .iter()
                .find(|own| own.0 == at)
                .map_or_else(|| row.cell(narrow(at)), |own| own.1),
        }
    }

    /// How many cells it has. A sheet's row ends at its last filled one.
    pub fn len(&self) -> usize {
        match self {
            Self::Text(record) => record.len(),
            Self::Sheet(row, _) => row.cells().next_back().map_or(0, |own| own.0 as usize + 1),
        }
    }

    pub fn is_filled(&self, at: usize) -> bool {
        match self.cell(at) {
            Cell::Text(text) => !text.chars().all(is_blank),
            cell => !cell.is_empty(),
        }
    }

    pub fn filled(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|at| self.is_filled(*at))
    }

    pub fn texts(&self) -> Vec<String> {
        (0..self.len())
            .map(|at| self.cell(at).text().into_owned())
            .collect()
    }
}

enum Rows<'a> {
    Text(Box<Records<Text<'a>>>),
    Sheet(Box<dyn Iterator<Item = sheet::Row<'a>> + 'a>),
}

/// Gives only the rows that have something in them.
pub(super) struct Grid<'a> {
    rows: Rows<'a>,
    ahead: VecDeque<Row<'a>>,
    /// Records to read into again.
    spare: Vec<Record>,
}

impl<'a> Grid<'a> {
    fn new(rows: Rows<'a>) -> Self {
        Self {
            rows,
            ahead: VecDeque::new(),
            spare: Vec::new(),
        }
    }

    pub fn of(sheet: &'a Sheet) -> Self {
        Self::new(Rows::Sheet(Box::new(sheet.all_rows())))
    }

    /// The next rows: this many, or all that are left.
    pub fn peek(&mut self, count: usize) -> Result<&VecDeque<Row<'a>>, Stop> {
        while self.ahead.len() < count {
            let row = match &mut self.rows {
                Rows::Sheet(rows) => rows.next().map(|own| Row::Sheet(own, Vec::new())),
                Rows::Text(records) => {
                    let mut record = self.spare.pop().unwrap_or_default();
                    records.read(&mut record)?.then_some(Row::Text(record))
                }
            };
            match row {
                None => break,
                Some(Row::Text(record)) if record.is_blank() => self.spare.push(record),
                Some(row) => self.ahead.push_back(row),
            }
        }
        Ok(&self.ahead)
    }

    /// The first rows: this many, unless they would fill the memory.
    pub fn top(&mut self, count: usize) -> Result<&VecDeque<Row<'a>>, Stop> {
        let mut size = 0;
        for at in 0..count {
            match self.peek(at + 1)?.get(at) {
                Some(Row::Text(record)) if size < MAX_ROW_SIZE => size += record.size(),
                Some(Row::Sheet(..)) => {}
                _ => break,
            }
        }
        Ok(&self.ahead)
    }

    pub fn pop(&mut self) -> Option<Row<'a>> {
        self.ahead.pop_front()
    }

    /// Keeps a row's memory for one to come.
    pub fn reuse(&mut self, row: Option<Row<'a>>) {
        if let Some(Row::Text(record)) = row {
            self.spare.push(record);
        }
    }
}
