//! What the reader of records does not tell of JSON: a path that is missing, and a list of lists.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::{Rows, typed_number};
use crate::address::{Letters, narrow};
use crate::definition::Reading;
use crate::names::quoted;

fn text(value: &RawValue) -> String {
    match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text) => text.unwrap_or_default(),
        Err(_) if crate::numbers::is_plain(value.get()) => typed_number(value.get().to_owned()),
        Err(_) => value.get().to_owned(),
    }
}

/// The rows, where each record is a list. The first is their headings if the heading row is 1.
///
/// # Errors
/// Where an object lacks the records' path, as one does that reports an error.
pub(super) fn listed_rows(json: &str, reading: &Reading) -> Result<Option<Rows>, String> {
    let Ok(mut value) = serde_json::from_str::<&RawValue>(json) else {
        return Ok(None);
    };
    let separator = if reading.records.starts_with('/') {
        '/'
    } else {
        '.'
    };
    for step in reading
        .records
        .split(separator)
        .filter(|own| !own.is_empty())
    {
        match serde_json::from_str::<HashMap<String, &RawValue>>(value.get()) {
            Ok(keys) if !keys.is_empty() => {
                let start = || json.chars().take(100).collect::<String>();
                value = keys.get(step).ok_or_else(|| {
                    format!(
                        "The answer has no records at {}. It starts {}.",
                        reading.records,
                        quoted(start().trim())
                    )
                })?;
            }
            _ => return Ok(None),
        }
    }
    let Ok(lists) = serde_json::from_str::<Vec<Vec<&RawValue>>>(value.get()) else {
        return Ok(None);
    };
    let (mut rows, mut lists) = (
        Rows::default(),
        lists
            .into_iter()
            .map(|own| own.into_iter().map(text).collect::<Vec<_>>()),
    );
    if reading.heading_row == Some(1) {
        lists
            .next()
            .iter()
            .flatten()
            .for_each(|own| rows.add_heading(own));
    }
    for row in lists {
        (rows.headings.len()..row.len())
            .for_each(|at| rows.add_heading(&format!("Column {}", Letters(narrow(at)))));
        rows.rows.push(row);
    }
    Ok(Some(rows))
}
