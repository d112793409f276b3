//! A script's values, from JSON and as the cells of a row.

use std::collections::BTreeMap;

use engine::fetch::typed_number;
use rhai::{Dynamic, Map};
use serde::de::Error;
use serde_json::value::RawValue;

const MOST_DEPTH: usize = 100;

/// A whole number that is too long for a script stays text, with all its digits.
pub(super) fn of_json(value: &RawValue, depth: usize) -> serde_json::Result<Dynamic> {
    let (text, inner) = (value.get(), |own| of_json(own, depth + 1));
    match text.as_bytes().first() {
        _ if depth > MOST_DEPTH => Err(Error::custom(format!(
            "it nests deeper than {MOST_DEPTH} levels"
        ))),
        Some(b'[') => serde_json::from_str::<Vec<_>>(text)?
            .into_iter()
            .map(inner)
            .collect::<Result<_, _>>()
            .map(Dynamic::from_array),
        Some(b'{') => {
            let keys: BTreeMap<String, _> = serde_json::from_str(text)?;
            keys.into_iter()
                .map(|(key, own)| Ok((key.into(), inner(own)?)))
                .collect::<Result<_, _>>()
                .map(Dynamic::from_map)
        }
        _ if text.bytes().all(|own| own == b'-' || own.is_ascii_digit()) => {
            Ok(text.parse().map_or_else(|_| text.into(), Dynamic::from_int))
        }
        _ => serde_json::from_str(text),
    }
}

/// A map within a row gives a cell for each of its keys, such as `reading.mw`. A list is JSON.
pub(super) fn flatten(prefix: &str, row: Map, cells: &mut Vec<(String, String)>) {
    for (key, value) in row {
        let heading = format!("{prefix}{key}");
        match value.try_cast_result::<Map>() {
            Ok(inner) => flatten(&format!("{heading}."), inner, cells),
            Err(list) if list.is_array() => {
                cells.push((heading, serde_json::to_string(&list).unwrap_or_default()))
            }
            Err(other) => cells.push((
                heading,
                other
                    .as_float()
                    .map_or_else(|_| other.to_string(), |own| typed_number(own.to_string())),
            )),
        }
    }
}
