//! One answer: whether it is data, and the rows that it has.

use encoding_rs::Encoding;

use super::{Rows, json};
use crate::definition::{InputFormat, Reading, Separator, TableSettings};
use crate::read::{decoded, is_html};
use crate::sheet::is_blank;
use crate::tables::{Stop, format_of, plain_rows, records_as_text};

const NOT_DATA: &str =
    "The answer is a web page, and not data. It may be a login page or an error page.";

/// A text in the character set that its server names. Servers often name Latin-1 for UTF-8, so what
/// can be that stays as it is, as does a workbook.
pub fn in_charset(bytes: Vec<u8>, content_type: &str) -> Vec<u8> {
    let label = content_type
        .to_lowercase()
        .split_once("charset=")
        .map(|own| own.1.replace(['"', ';'], ""));
    let is_packed = [&b"PK"[..], b"\xD0\xCF", b"\x1F\x8B"]
        .iter()
        .any(|own| bytes.starts_with(own));
    match label
        .and_then(|own| Encoding::for_label(own.as_bytes()))
        .filter(|_| !is_packed)
    {
        Some(own)
            if !own.is_ascii_compatible()
                || own != encoding_rs::UTF_8 && str::from_utf8(&bytes).is_err() =>
        {
            format!("\u{feff}{}", own.decode(&bytes).0).into_bytes()
        }
        _ => bytes,
    }
}

/// What a server has sent, once it is known to be data.
pub struct Answer {
    pub bytes: Vec<u8>,
    pub format: InputFormat,
    pub is_page: bool,
}

fn message(stop: Stop) -> String {
    match stop {
        Stop::Refused(problem) => problem.message.replace(
            "Define it as a table, or add it to ignorePaths.",
            "Name it as the records, or use a script.",
        ),
        Stop::Failed(error) => error.to_string(),
    }
}

impl Answer {
    /// # Errors
    /// Where it is empty, asks to sign in, or lacks the table or the records that are expected.
    pub fn new(bytes: Vec<u8>, reading: &Reading) -> Result<Self, String> {
        let head = decoded(&bytes[..bytes.len().min(1 << 18)]).to_lowercase();
        let (head, wants_page) = (
            head.trim_start_matches(is_blank),
            !reading.table.trim().is_empty(),
        );
        if head.is_empty() {
            return Err("The answer is empty.".to_owned());
        }
        let is_page = is_html(head) || wants_page;
        let asks = is_page && head.replace(['"', '\'', ' '], "").contains("type=password");
        let login = || {
            "The answer is a page that asks to sign in, and not data. Check the loader's secrets \
             and headers."
                .to_owned()
        };
        if wants_page {
            let table = super::page::table(&bytes, &reading.table)
                .map_err(|own| if asks { login() } else { own })?;
            return Ok(Self {
                bytes: table,
                format: InputFormat::Delimited,
                is_page,
            });
        }
        let format = format_of(&&bytes[..]).map_err(|own| own.to_string())?;
        match (is_page, reading.records.is_empty()) {
            _ if asks => Err(login()),
            (true, is_open) if !is_open || !head.contains("<table") => Err(NOT_DATA.to_owned()),
            (_, false) if format == InputFormat::Delimited => {
                Err("The answer is not JSON or XML, so it has no records.".to_owned())
            }
            _ => Ok(Self {
                bytes,
                format,
                is_page,
            }),
        }
    }

    /// With `drops_total`, a last row that is labelled as a total is left out.
    ///
    /// # Errors
    /// Where it is broken.
    pub fn rows(&self, reading: &Reading, drops_total: bool) -> Result<Rows, String> {
        if self.format == InputFormat::Json
            && let Some(rows) = json::listed_rows(&decoded(&self.bytes), reading)?
        {
            return Ok(rows);
        }
        if self.format != InputFormat::Delimited {
            return records_as_text(&&self.bytes[..], self.format, &reading.records)
                .map_err(message);
        }
        let separated = reading.separator.map(|separator| {
            let text = decoded(&self.bytes);
            let with_tabs =
                |line: &str| line.split_whitespace().collect::<Vec<_>>().join("\t") + "\n";
            match separator {
                Separator::Spaces => format!(
                    "sep=\t\n{}",
                    text.lines().map(with_tabs).collect::<String>()
                ),
                other => format!(
                    "sep={}\n{text}",
                    char::from(Separator::ALL[other as usize].2)
                ),
            }
        });
        let sheet = if self.is_page && !reading.table.is_empty() {
            "Table 1"
        } else {
            &reading.sheet
        };
        let bytes = separated.as_ref().map_or(&self.bytes[..], String::as_bytes);
        let settings = TableSettings {
            sheet: sheet.to_owned(),
            heading_row: reading.heading_row,
            footer_rows: (!drops_total).then_some(0),
            ..TableSettings::default()
        };
        plain_rows(&bytes, &settings, reading.skip_rows.unwrap_or_default()).map_err(message)
    }
}

impl Reading {
    /// Whether even a lone answer is to be made into rows.
    pub fn reshapes(&self) -> bool {
        let kept = Self {
            table: self.table.clone(),
            member: self.member.clone(),
            ..Self::default()
        };
        *self != kept
    }
}
