//! Follows a parser through a text: where it is, and that no one token fills the memory.

use std::io::{self, BufRead, Read};

use super::Position;
use crate::address::narrow;
use crate::read::{MAX_ROW_SIZE, ReadError};
use crate::tables::source::Text;

pub(super) struct Meter<'a> {
    text: Text<'a>,
    pub at: Position,
    /// The bytes since the last token began, and the line that it began in.
    token: (usize, u32),
}

impl<'a> Meter<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self {
            text,
            at: Position(1, 1),
            token: (0, 1),
        }
    }

    pub fn start_token(&mut self) {
        self.token = (0, self.at.0);
    }
}

impl BufRead for Meter<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.token.0 > MAX_ROW_SIZE {
            return Err(io::Error::other(ReadError::RowTooLong(self.token.1)));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        let taken = &self.text.buffer()[..count];
        let rest = match taken.iter().rposition(|byte| *byte == b'\n') {
            Some(last) => {
                let lines = taken.iter().filter(|byte| **byte == b'\n').count();
                self.at = Position(self.at.0.saturating_add(narrow(lines)), 1);
                &taken[last + 1..]
            }
            None => taken,
        };
        let characters = rest.iter().filter(|byte| **byte & 0xC0 != 0x80).count();
        self.at.1 = self.at.1.saturating_add(narrow(characters));
        self.token.0 += count;
        self.text.consume(count);
    }
}

impl Read for Meter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
