//! Where an answer's next page is.

use engine::definition::{PagedBy, Paging, or_default};
use reqwest::Url;
use serde_json::Value;

use super::asking::Reply;

/// The text or number at a path with dots, unless that is empty.
fn value_at(reply: &Reply, path: &str, is_first: bool) -> Result<Option<String>, String> {
    let json = reply
        .bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&reply.bytes);
    let json: Value = serde_json::from_slice(json)
        .map_err(|_| format!("The answer is not JSON, so it has no {path}."))?;
    Ok(
        match json
            .get(path)
            .or_else(|| json.pointer(&format!("/{}", path.replace('.', "/"))))
        {
            Some(Value::String(text)) if !text.is_empty() => Some(text.clone()),
            Some(Value::Number(number)) => Some(number.to_string()),
            None if is_first && let Some(other) = likely_path(&json) => {
                return Err(format!(
                    "The answer has no {path}, but it has {other}. Check the path to its next \
                     page."
                ));
            }
            _ => None,
        },
    )
}

/// Where an answer seems to name its next page. A mistyped path would else load only the first.
fn likely_path(json: &Value) -> Option<String> {
    json.as_object()?
        .iter()
        .find_map(|(key, value)| match value {
            Value::String(text)
                if !text.is_empty()
                    && ["next", "cursor"]
                        .iter()
                        .any(|own| key.to_lowercase().contains(own)) =>
            {
                Some(key.clone())
            }
            inner => likely_path(inner).map(|own| format!("{key}.{own}")),
        })
}

/// From a header such as `<https://example.org/2>; rel="next", <…>; rel="last"`.
fn next_link(reply: &Reply) -> Option<String> {
    let is_next = |about: &str| {
        about
            .split([';', ','])
            .filter_map(|own| own.trim().strip_prefix("rel="))
            .any(|own| own.split(['"', ' ']).any(|own| own == "next"))
    };
    let mut links = reply
        .headers("link")
        .flat_map(|own| own.split('<'))
        .filter_map(|own| own.split_once('>'));
    Some(links.find(|own| is_next(own.1))?.0.to_owned())
}

fn with_parameter(url: &Url, key: &str, value: &str) -> Url {
    let (mut changed, kept) = (url.clone(), url.query_pairs().filter(|own| own.0 != key));
    changed
        .query_pairs_mut()
        .clear()
        .extend_pairs(kept)
        .append_pair(key, value);
    changed
}

/// `asked` is the URL that the reply was asked for by. With page numbers, there always is one.
pub(super) fn next(
    paging: &Paging,
    asked: &Url,
    reply: &Reply,
    is_first: bool,
) -> Result<Option<Url>, String> {
    Ok(match paging.by {
        PagedBy::None => None,
        PagedBy::Link => {
            let link = if paging.path.is_empty() {
                next_link(reply)
            } else {
                value_at(reply, &paging.path, is_first)?
            };
            link.map(|own| reply.url.join(&own))
                .transpose()
                .map_err(|error| format!("The next link is wrong: {error}."))?
        }
        PagedBy::Cursor => value_at(reply, &paging.path, is_first)?
            .map(|own| with_parameter(asked, or_default(&paging.parameter, "cursor"), &own)),
        PagedBy::Number => {
            // An answer with no number may be page 0, so page 1 is asked for too.
            let key = or_default(&paging.parameter, "page");
            let number = asked
                .query_pairs()
                .find(|own| own.0 == key)
                .and_then(|own| own.1.parse::<u32>().ok());
            Some(with_parameter(
                asked,
                key,
                &number.map_or(1, |own| own.saturating_add(1)).to_string(),
            ))
        }
    })
}
