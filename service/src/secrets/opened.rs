//! Secrets in the clear, and the two rules for them: each goes only to its hosts, and whatever
//! comes back has it hidden.

use aho_corasick::{AhoCorasick, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use engine::definition::BodyType;
use engine::fetch::{HIDDEN, Stand, encoded};
use engine::names::quoted;
use engine::read::Workbook;
use engine::sheet::{Cell, Sheet};

/// A text of this length is in no file by chance.
const LONG_ENOUGH: usize = 8;

#[derive(Clone)]
struct Secret {
    name: String,
    value: String,
    hosts: Vec<String>,
    /// It, and the ways in which a server may write it.
    forms: Vec<String>,
}

impl Secret {
    /// A short one may well be one of a file's numbers or words, which must not change.
    fn stands_out(&self) -> bool {
        let has = |is: fn(char) -> bool| self.value.contains(is);
        let is_mixed = has(char::is_alphabetic) && has(char::is_numeric);
        self.value.len() >= if is_mixed { 6 } else { LONG_ENOUGH }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Opened(Vec<Secret>);

/// Within a longer text, such as `user:password`, a value has one of three spellings in base 64.
/// The characters at their ends also depend on that text, and are left off.
fn in_base64(value: &str) -> impl Iterator<Item = String> {
    let spelt = move |(shift, engine): (usize, &base64::engine::GeneralPurpose)| {
        let text = engine.encode(format!("{}{value}", " ".repeat(shift)));
        text.get((shift * 4).div_ceil(3)..(shift + value.len()) * 4 / 3)
            .map(str::to_owned)
    };
    let ways = (0..3).flat_map(|shift| [(shift, &STANDARD_NO_PAD), (shift, &URL_SAFE_NO_PAD)]);
    ways.filter_map(spelt)
        .filter(|own| own.len() >= LONG_ENOUGH)
}

fn forms(value: &str) -> Vec<String> {
    let [url, json] = [Stand::Url, Stand::Body(BodyType::Json)].map(|own| encoded(value, own));
    let markup = value
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let plain = [
        value.to_owned(),
        url.replace("%20", "+"),
        url.replace("%2F", "/"),
        encoded(&url, Stand::Url),
        json.replace('/', "\\/"),
        markup.replace('"', "&quot;"),
        markup,
        json,
        url,
    ];
    plain.into_iter().chain(in_base64(value)).collect()
}

/// Case does not count, since servers write `%2f` and `%2F` alike.
fn finder<'a>(secrets: impl Iterator<Item = &'a Secret>) -> Option<AhoCorasick> {
    let forms: Vec<_> = secrets.flat_map(|own| &own.forms).collect();
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .match_kind(MatchKind::LeftmostLongest)
        .build(&forms)
        .ok()
        .filter(|_| !forms.is_empty())
}

fn hidden(finder: &AhoCorasick, bytes: &[u8]) -> Vec<u8> {
    finder.replace_all_bytes(bytes, &vec![HIDDEN; finder.patterns_len()])
}

impl Opened {
    pub fn add(&mut self, name: String, value: String, hosts: Vec<String>) {
        self.0.push(Secret {
            name,
            forms: forms(&value),
            value,
            hosts,
        });
    }

    pub fn value(&self, name: &str) -> String {
        self.0
            .iter()
            .find(|own| own.name == name)
            .map(|own| own.value.clone())
            .unwrap_or_default()
    }

    /// For a message or an address.
    pub fn hide(&self, text: &str) -> String {
        finder(self.0.iter()).map_or(text.to_owned(), |own| {
            String::from_utf8_lossy(&hidden(&own, text.as_bytes())).into_owned()
        })
    }

    /// For an answer, which may repeat its request.
    pub fn hide_in_data(&self, bytes: Vec<u8>) -> Vec<u8> {
        match finder(self.0.iter().filter(|own| own.stands_out())) {
            Some(finder) if finder.is_match(&bytes) => hidden(&finder, &bytes),
            _ => bytes,
        }
    }

    /// Whether a file has one in a cell, where packing or escapes keep it from being hidden.
    pub fn is_in_cells(&self, file: &[u8]) -> bool {
        let finder = finder(self.0.iter().filter(|own| own.stands_out()));
        let Some((finder, Ok(workbook))) = finder.map(|own| (own, Workbook::open(file.to_vec())))
        else {
            return false;
        };
        let sheets = (0..workbook.sheet_count()).filter_map(|at| workbook.sheet(at).ok());
        let mut cells = sheets.flat_map(Sheet::all_rows).flat_map(|own| own.cells());
        cells.any(|own| matches!(own.1, Cell::Text(text) if finder.is_match(text)))
    }

    /// Why a text may not go to a host, if it has a secret that is for others.
    pub fn objection(&self, host: &str, text: &str) -> Option<String> {
        let is_for_it = |own: &&Secret| own.hosts.iter().any(|own| own == host);
        // Two records may have one value, each for its own host.
        let is_foreign = |own: &&Secret| {
            !self
                .0
                .iter()
                .filter(is_for_it)
                .any(|other| other.value == own.value)
        };
        let found = self
            .0
            .iter()
            .filter(is_foreign)
            .find(|own| finder([*own].into_iter()).is_some_and(|own| own.is_match(text)))?;
        Some(format!(
            "The secret {} is only for {}, so it was not sent to {host}.",
            quoted(&found.name),
            found.hosts.join(" and ")
        ))
    }
}
