use std::panic::{AssertUnwindSafe, catch_unwind};

use super::excel::MAX_SHEETS;
use super::html::{MAX_DEPTH, MAX_PAGE_SIZE};
use super::limits::{MAX_TEXTS_SIZE, MAX_UNPACKED_SIZE};
use super::{MAX_FILE_SIZE, MAX_ROW_SIZE};
use crate::address::MAX_COLUMNS;
use crate::sheet::MAX_CELLS;

/// Why a file gives no cells. Each message names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("The file is empty. Save or download it again.")]
    Empty,
    #[error("The file is cut off: its end is missing. Save or download it again.")]
    CutOff,
    #[error("The workbook is protected with a password. Save a copy without the password.")]
    Protected,
    #[error(
        "The file is {0}, not a workbook. Use xlsx, xlsm, xlsb, xls, ods, CSV or an HTML table."
    )]
    NotAWorkbook(&'static str),
    #[error("The workbook is damaged ({0}). Open it in Excel and save it again.")]
    Damaged(String),
    #[error("The sheet “{0}” is damaged ({1}). Open the workbook in Excel and save it again.")]
    DamagedSheet(String, String),
    #[error("The workbook has no sheets.")]
    NoSheets,
    #[error("A quotation mark in line {0} is never closed, so the file may be cut off.")]
    OpenQuote(u32),
    #[error(
        "Line {0}, column {1} has bytes that are no text in the file's encoding. Name its own, \
         such as Windows-1252, or save it as UTF-8."
    )]
    NotUtf8(u32, u32),
    #[error(
        "What starts in line {0} is longer than the limit of {limit} MB. A quotation mark may be \
         left open there.",
        limit = MAX_ROW_SIZE >> 20
    )]
    RowTooLong(u32),
    #[error("The file is larger than the limit of {} MB.", MAX_FILE_SIZE >> 20)]
    TooLarge,
    #[error("The file is larger than the limit of {} GB.", crate::tables::MAX_STREAMED_SIZE >> 30)]
    TooLargeToStream,
    #[error("The workbook unpacks to more than the limit of {} GB.", MAX_UNPACKED_SIZE >> 30)]
    TooLargeUnpacked,
    #[error("The sheet “{0}” has more than the limit of {MAX_COLUMNS} columns.")]
    TooWide(String),
    #[error("The file has more than the limit of {} million cells.", MAX_CELLS / 1_000_000)]
    TooManyCells,
    #[error("The web page is larger than the limit of {} MB.", MAX_PAGE_SIZE >> 20)]
    PageTooLarge,
    #[error("The web page nests its parts deeper than the limit of {MAX_DEPTH}.")]
    PageTooDeep,
    #[error("The workbook's texts are larger than the limit of {} GB.", MAX_TEXTS_SIZE >> 30)]
    TooMuchText,
    #[error("The workbook has more than the limit of {MAX_SHEETS} sheets.")]
    TooManySheets,
}

/// Runs a library's reader, which may panic on a damaged file.
pub(super) fn without_panic<T>(
    read: impl FnOnce() -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(ReadError::Damaged("its structure is broken".to_owned())))
}
