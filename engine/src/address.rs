//! Where a cell stands. Rows and columns count from 0 in code, and from 1 and A for people.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The number of columns on an Excel sheet, and the most that any format may have.
pub const MAX_COLUMNS: u32 = 16_384;

/// More rows than any file has, and few enough that counting on from one cannot overflow.
pub const MAX_ROWS: u32 = u32::MAX / 2;

/// A position or a length as a `u32`. The readers' limits keep both far below its maximum.
pub fn narrow(index: usize) -> u32 {
    u32::try_from(index).unwrap_or(u32::MAX)
}

/// A cell of a file, packed so that the cells of a column or a row are evenly spaced numbers.
/// The packing is stored in the database, whose views unpack it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place(pub i64);

impl Place {
    /// The place of a value that stands in no cell, such as a calculated one.
    pub const NONE: Self = Self(0);

    pub fn new(sheet: usize, row: u32, column: u32) -> Self {
        Self((i64::from(narrow(sheet)) + 1) << 48 | i64::from(column) << 32 | i64::from(row))
    }

    /// The sheet's position in its file.
    pub fn sheet(self) -> Option<usize> {
        usize::try_from((self.0 >> 48) - 1).ok()
    }

    pub fn row(self) -> u32 {
        u32::try_from(self.0 & 0xFFFF_FFFF).unwrap_or_default()
    }

    pub fn column(self) -> u32 {
        u32::try_from(self.0 >> 32 & 0xFFFF).unwrap_or_default()
    }
}

/// Writes `C3`, or nothing for [`Place::NONE`].
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::NONE {
            return Ok(());
        }
        write!(formatter, "{}{}", Letters(self.column()), self.row() + 1)
    }
}

/// A column, written as its letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Letters(pub u32);

impl fmt::Display for Letters {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(formatter)?;
        }
        let letter = char::from_u32(u32::from('A') + self.0 % 26).unwrap_or('A');
        fmt::Write::write_char(formatter, letter)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("“{0}” is not a column's letters, from A to XFD")]
pub struct NotLetters(String);

impl FromStr for Letters {
    type Err = NotLetters;

    fn from_str(text: &str) -> Result<Self, NotLetters> {
        let number = text.chars().try_fold(0, |number: u32, letter| {
            let digit = letter.to_digit(36)?.checked_sub(10)?;
            Some(number * 26 + digit + 1).filter(|number| *number <= MAX_COLUMNS)
        });
        let column = number.and_then(|number| number.checked_sub(1));
        column.map(Self).ok_or_else(|| NotLetters(text.to_owned()))
    }
}

impl From<Letters> for String {
    fn from(letters: Letters) -> Self {
        letters.to_string()
    }
}

impl TryFrom<String> for Letters {
    type Error = NotLetters;

    fn try_from(text: String) -> Result<Self, NotLetters> {
        text.parse()
    }
}
