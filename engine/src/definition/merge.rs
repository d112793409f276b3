//! Joins two people's changes to one version of a loader.

use serde_json::{Value, json};

use super::Definition;

impl Definition {
    /// `base` with the changes of both. Where both changed one setting, this one's counts.
    pub fn merged(&self, theirs: &Self, base: &Self) -> Self {
        let [mine, theirs, base] = [self, theirs, base].map(written_out);
        let merged = merge(mine.as_ref(), theirs.as_ref(), base.as_ref());
        // Through text, since reading from a `Value` would add 400 kB to the page's code.
        merged
            .and_then(|own| serde_json::from_str(&own.to_string()).ok())
            .unwrap_or_else(|| self.clone())
    }
}

/// With its empty collections, so that emptying one does not drop what the other added to it.
fn written_out(definition: &Definition) -> Option<Value> {
    let Definition {
        layout,
        records,
        events,
        series,
        ..
    } = definition;
    let mut all = serde_json::to_value(definition).ok()?;
    all["layout"]["empty"] = json!(layout.empty);
    all["layout"]["zero"] = json!(layout.zero);
    all["layout"]["flags"] = json!(layout.flags);
    all["records"]["aliases"] = json!(records.aliases);
    all["records"]["properties"] = json!(records.properties);
    all["events"]["calculated"] = json!(events.calculated);
    all["series"] = json!(series);
    Some(all)
}

/// `None` is a setting that is not made.
fn merge(mine: Option<&Value>, theirs: Option<&Value>, base: Option<&Value>) -> Option<Value> {
    match (mine, theirs) {
        _ if mine == base => theirs.cloned(),
        _ if theirs == base || theirs == mine => mine.cloned(),
        (Some(Value::Object(own)), Some(Value::Object(other))) => {
            let part = |key: &String| {
                let merged = merge(
                    own.get(key),
                    other.get(key),
                    base.and_then(|own| own.get(key)),
                );
                Some((key.clone(), merged?))
            };
            Some(Value::Object(
                own.keys().chain(other.keys()).filter_map(part).collect(),
            ))
        }
        (Some(Value::Array(own)), Some(Value::Array(other))) => {
            let base = base
                .and_then(Value::as_array)
                .map_or(&[][..], Vec::as_slice);
            Some(Value::Array(merge_lists(own, other, base)))
        }
        _ => mine.cloned(),
    }
}

/// Items are matched by what names them, and by position where they have no name.
fn merge_lists(mine: &[Value], theirs: &[Value], base: &[Value]) -> Vec<Value> {
    let is_as_long = mine.len() == base.len() && theirs.len() == base.len();
    let keyed = |items: &[Value]| {
        let key = |(at, item): (usize, &Value)| {
            let named = ["id", "row", "heading", "name", "field"]
                .iter()
                .find_map(|key| item.get(key));
            // A heading row can be moved as well as renamed, and is still the same one.
            let named = named.filter(|_| !is_as_long || item.get("row").is_none());
            let name = named.or(Some(item).filter(|own| own.is_string()));
            (name.map_or(at.to_string(), Value::to_string), item.clone())
        };
        let keyed: serde_json::Map<_, _> = items.iter().enumerate().map(key).collect();
        (keyed.len() == items.len()).then_some(Value::Object(keyed))
    };
    match [mine, theirs, base].map(keyed) {
        [Some(mine), Some(theirs), Some(base)] => {
            match merge(Some(&mine), Some(&theirs), Some(&base)) {
                Some(Value::Object(merged)) => merged.into_values().collect(),
                _ => Vec::new(),
            }
        }
        _ => mine.to_vec(),
    }
}
