//! A first loader or file definition, worked out from a sample.

use super::source::format_of;
use super::{Source, Stop, sql_name};
use crate::definition::{Code, Definition, Input, InputFormat, TableSettings};

/// A file's name without its extension, and without the date or number of one delivery.
fn undated(file_name: &str) -> &str {
    let stem = Code::stem(file_name);
    Some(stem.trim_end_matches(|own: char| !own.is_alphabetic()))
        .filter(|own| !own.is_empty())
        .unwrap_or(stem)
}

/// Gives `blank` a table whose settings are left to its first file.
pub fn draft_table(blank: Definition) -> Definition {
    let table = TableSettings {
        schema: crate::definition::DEFAULT_SCHEMA.to_owned(),
        name: sql_name(blank.code.as_str(), |_| false),
        ..TableSettings::default()
    };
    Definition {
        table: Some(table),
        ..blank
    }
}

/// # Errors
/// When the sample cannot be read as delimited text, JSON or XML.
pub fn draft_input(source: &dyn Source, file_name: &str) -> Result<Input, Stop> {
    let extension = &file_name[Code::stem(file_name).len()..];
    let blank = Input {
        file_name_pattern: format!("{}%{extension}", undated(file_name)),
        schema: crate::definition::DEFAULT_SCHEMA.to_owned(),
        ..Input::default()
    };
    let table = sql_name(undated(file_name), |_| false);
    match format_of(source)? {
        InputFormat::Delimited => super::flat::draft(source, Input { table, ..blank }),
        format => super::nested::draft(source, format, &table, blank),
    }
}
