//! Delimited text, a record at a time, in memory that does not grow with the file.

use std::io::{self, BufRead};

use csv_core::{ReadRecordResult, Terminator};

use super::ReadError;
use crate::address::narrow;

/// The most bytes that one row, or one value of JSON or XML, may have.
pub const MAX_ROW_SIZE: usize = 16 << 20;

/// How a file marks its fields and records.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub separator: u8,
    pub quote: Option<u8>,
    /// In place of a doubled quotation mark.
    pub escape: Option<u8>,
    /// In place of any kind of line end.
    pub terminator: Option<u8>,
}

impl Dialect {
    pub fn with(separator: u8) -> Self {
        Self {
            separator,
            quote: Some(b'"'),
            escape: None,
            terminator: None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Record {
    /// The line that it starts on, from 1.
    pub line: u32,
    /// Its number from 0, with blank lines counted.
    pub row: u32,
    text: String,
    ends: Vec<usize>,
}

impl Record {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        self.text.len() + self.ends.len() * size_of::<usize>()
    }

    pub fn field(&self, at: usize) -> Option<&str> {
        let start = at
            .checked_sub(1)
            .map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start..*self.ends.get(at)?)
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|at| self.field(at))
    }

    pub fn is_blank(&self) -> bool {
        self.text.chars().all(crate::sheet::is_blank)
    }

    /// A line break within a field is the same however the file ends its lines.
    fn unify_line_ends(&mut self) {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for field in self.fields() {
            text += &field.replace("\r\n", "\n").replace('\r', "\n");
            ends.push(text.len());
        }
        (self.text, self.ends) = (text, ends);
    }
}

pub(crate) struct Records<Text> {
    text: Text,
    parser: csv_core::Reader,
    terminator: u8,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    line: u32,
    row: u32,
    follows_return: bool,
}

fn refusal(error: ReadError) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

impl<Text: BufRead> Records<Text> {
    pub fn new(text: Text, dialect: Dialect) -> Self {
        let parser = csv_core::ReaderBuilder::new()
            .delimiter(dialect.separator)
            .quoting(dialect.quote.is_some())
            .quote(dialect.quote.unwrap_or(b'"'))
            .escape(dialect.escape)
            .terminator(dialect.terminator.map_or(Terminator::CRLF, Terminator::Any))
            .build();
        Self {
            text,
            parser,
            terminator: dialect.terminator.unwrap_or(b'\n'),
            bytes: vec![0; 1 << 12],
            ends: vec![0; 64],
            line: 1,
            row: 0,
            follows_return: false,
        }
    }

    /// `false` at the end of the file.
    ///
    /// # Errors
    /// Those of the reader, and a [`ReadError`] as invalid data.
    pub fn read(&mut self, record: &mut Record) -> io::Result<bool> {
        if !self.skip_blank_lines()? {
            return Ok(false);
        }
        (record.line, record.row) = (self.line, self.row);
        let lines_before = self.parser.line();
        let (length, count) = self.parse()?;
        let lines = self.parser.line() - lines_before + u64::from(self.follows_return);
        self.line = self
            .line
            .saturating_add(lines.try_into().unwrap_or(u32::MAX));
        self.row = self.row.saturating_add(1);
        let ends = &self.ends[..count];
        let broken = |byte| {
            let column = narrow(ends.partition_point(|end| *end <= byte)) + 1;
            refusal(ReadError::NotUtf8(record.line, column))
        };
        let text =
            str::from_utf8(&self.bytes[..length]).map_err(|own| broken(own.valid_up_to()))?;
        if let Some(end) = ends.iter().find(|end| !text.is_char_boundary(**end)) {
            return Err(broken(*end));
        }
        text.clone_into(&mut record.text);
        ends.clone_into(&mut record.ends);
        if text.contains('\r') {
            record.unify_line_ends();
        }
        Ok(true)
    }

    /// The parser would skip them too, but without counting them.
    fn skip_blank_lines(&mut self) -> io::Result<bool> {
        loop {
            let byte = match self.text.fill_buf()?.first() {
                Some(byte @ (b'\r' | b'\n')) => *byte,
                other => return Ok(other.is_some()),
            };
            let is_new = u32::from(byte == b'\r' || !self.follows_return);
            (self.line, self.row) = (
                self.line.saturating_add(is_new),
                self.row.saturating_add(is_new),
            );
            self.follows_return = byte == b'\r';
            self.text.consume(1);
        }
    }

    /// Gives the record's length, and its number of fields.
    fn parse(&mut self) -> io::Result<(usize, usize)> {
        let (mut length, mut count) = (0, 0);
        loop {
            let (buffered, last) = (self.text.fill_buf()?, [self.terminator]);
            // Only a quotation that is never closed can swallow a last line end of our own.
            let is_end = buffered.is_empty();
            let input = if is_end { &last } else { buffered };
            let (result, read, written, ended) =
                self.parser
                    .read_record(input, &mut self.bytes[length..], &mut self.ends[count..]);
            self.follows_return = input[..read].last() == Some(&b'\r');
            self.text.consume(if is_end { 0 } else { read });
            (length, count) = (length + written, count + ended);
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => return Ok((length, count)),
                ReadRecordResult::InputEmpty if is_end && length + count == 0 && written == 0 => {
                    return Ok((0, 0));
                }
                ReadRecordResult::InputEmpty if is_end => {
                    return Err(refusal(ReadError::OpenQuote(self.line)));
                }
                _ if length.max(count * 16) >= MAX_ROW_SIZE => {
                    return Err(refusal(ReadError::RowTooLong(self.line)));
                }
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.bytes.resize(length * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(count * 2, 0),
            }
        }
    }
}
