//! Opens a file by its content. A format only supplies cells; what they mean is decided later.

mod archive;
mod cells;
mod compound;
mod delimited;
mod error;
mod excel;
mod html;
mod limits;
mod records;
mod repeats;
mod text;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

pub(crate) use self::delimited::{separator, unwrapped};
pub use self::error::ReadError;
use self::excel::Excel;
pub(crate) use self::html::is_html;
pub use self::records::MAX_ROW_SIZE;
pub(crate) use self::records::{Dialect, Record, Records};
pub use self::text::decoded;
pub(crate) use self::text::{encoding, other_kind};
use crate::names::fold;
use crate::sheet::{Merge, Sheet};

/// The largest file that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 500 << 20;

/// The content of a file, which readers share without copying it.
#[derive(Clone)]
pub struct Content(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Content {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// How a file turned out to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    Workbook(&'static str),
    Delimited {
        separator: u8,
        encoding: &'static str,
    },
    Html,
}

impl Format {
    /// Whether every cell is text, whatever it holds.
    pub fn is_text(&self) -> bool {
        !matches!(self, Self::Workbook(_))
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Workbook(kind) => format!("{kind} workbook"),
            Self::Html => "HTML table".to_owned(),
            Self::Delimited {
                separator,
                encoding,
            } => format!("{encoding} text with {}", delimited::name_of(*separator)),
        }
    }
}

/// A sheet of a file, read when it is first asked for.
struct Slot {
    name: String,
    hidden: bool,
    sheet: OnceLock<Result<Sheet, ReadError>>,
    merges: OnceLock<Vec<Merge>>,
    indents: OnceLock<HashMap<(u32, u32), u32>>,
}

impl Slot {
    fn unread(name: String, hidden: bool) -> Self {
        Self {
            name,
            hidden,
            sheet: OnceLock::new(),
            merges: OnceLock::new(),
            indents: OnceLock::new(),
        }
    }

    fn read(sheet: Sheet, merges: Vec<Merge>) -> Self {
        let name = sheet.name.clone();
        Self {
            sheet: Ok(sheet).into(),
            merges: merges.into(),
            ..Self::unread(name, false)
        }
    }
}

/// The sheets of a file of any format.
pub struct Workbook {
    pub format: Format,
    slots: Vec<Slot>,
    excel: Option<Mutex<Excel>>,
}

impl Workbook {
    /// # Errors
    /// When the file is empty, too large, damaged, protected, or of no format that holds cells.
    pub fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, ReadError> {
        let content = match archive::with_agreeing_headers(bytes.as_ref()) {
            Some(rewritten) => Content(Arc::new(rewritten)),
            None => Content(Arc::new(bytes)),
        };
        if content.as_ref().len() > MAX_FILE_SIZE {
            return Err(ReadError::TooLarge);
        }
        if let Some(excel) = Excel::open(&content)? {
            return Ok(Self {
                format: Format::Workbook(excel.kind()),
                slots: excel.slots()?,
                excel: Some(Mutex::new(excel)),
            });
        }
        let (format, slots) = text::read(content.as_ref())?;
        Ok(Self {
            format,
            slots,
            excel: None,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.slots.iter().map(|slot| slot.name.clone()).collect()
    }

    pub fn sheet_count(&self) -> usize {
        self.slots.len()
    }

    pub fn is_hidden(&self, index: usize) -> bool {
        self.slots.get(index).is_some_and(|slot| slot.hidden)
    }

    /// The position of the sheet with this name, whatever its case or spacing.
    pub fn find(&self, name: &str) -> Option<usize> {
        let names = || self.slots.iter().map(|slot| slot.name.as_str());
        let exact = names().position(|own| own == name);
        exact.or_else(|| names().position(|own| fold(own) == fold(name)))
    }

    /// # Errors
    /// When there is no such sheet, or it is damaged or past a limit.
    pub fn sheet(&self, index: usize) -> Result<&Sheet, ReadError> {
        let slot = self.slots.get(index).ok_or(ReadError::NoSheets)?;
        let read = || self.with_excel(|excel| excel.sheet(index, &slot.name));
        slot.sheet.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// A sheet's merged cells. They cost a second pass over the sheet, so ask only when needed.
    pub fn merges(&self, sheet: &Sheet) -> &[Merge] {
        let read = || self.with_excel(|excel| excel.merges(&sheet.name));
        let merges = &self.slots[sheet.index].merges;
        merges.get_or_init(|| read().unwrap_or_default())
    }

    /// How far a cell's style indents it. This too costs a pass over the sheet.
    pub fn indent(&self, sheet: &Sheet, row: u32, column: u32) -> u32 {
        let read = || self.with_excel(|excel| excel.indents(&sheet.name));
        let indents = &self.slots[sheet.index].indents;
        let indents = indents.get_or_init(|| read().unwrap_or_default());
        indents.get(&(row, column)).copied().unwrap_or_default()
    }

    fn with_excel<T>(
        &self,
        read: impl FnOnce(&mut Excel) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let excel = self.excel.as_ref().ok_or(ReadError::NoSheets)?;
        let mut excel = excel.lock().unwrap_or_else(PoisonError::into_inner);
        error::without_panic(|| read(&mut excel))
    }
}
