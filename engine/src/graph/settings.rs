//! The sheet Settings: a name and a value on each row, and prefixes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sheets::{data_sheets, top_of};
use super::{DEFAULT_GRAPH, HEADERS_SHEET, SETTINGS_SHEET};
use crate::address::Place;
use crate::definition::Locale;
use crate::names::{fold, quoted};
use crate::notes::{Note, NoteCode, Notes};
use crate::numbers::Decimal;
use crate::read::Workbook;

const TITLES: [&str; 9] = [
    "setting", "settings", "name", "key", "prefix", "prefixes", "value", "iri", "uri",
];

/// What turns ids and keys into the IRIs of RDF.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// What stands before one that has no prefix.
    pub base: Option<String>,
    pub prefixes: BTreeMap<String, String>,
}

impl Names {
    /// Takes what a later workbook says.
    pub fn take(&mut self, later: Self) {
        self.base = later.base.or(self.base.take());
        self.prefixes.extend(later.prefixes);
    }

    /// A note on each that a later workbook gives another IRI.
    pub fn changes<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = Note> {
        let base = self
            .base
            .as_ref()
            .zip(later.base.as_ref())
            .map(|own| ("The base".to_owned(), own));
        let prefixes = later.prefixes.iter().filter_map(|(name, new)| {
            Some((
                format!("The prefix {name}"),
                (self.prefixes.get(name)?, new),
            ))
        });
        let changed = base
            .into_iter()
            .chain(prefixes)
            .filter(|(_, (old, new))| old != new);
        changed.map(|(what, (old, new))| {
            let message = format!("{what} changes from {old} to {new}, for the whole graph.");
            Note::new(NoteCode::PrefixChanges, message)
        })
    }
}

#[derive(Default)]
pub(super) struct Settings {
    pub graph: Option<(String, Place)>,
    pub dates: Option<Locale>,
    pub decimal: Option<Decimal>,
    pub names: Names,
}

fn iri(text: &str) -> Result<String, String> {
    let bare = text.trim_matches(['<', '>']);
    oxiri::Iri::parse(bare)
        .map(|_| bare.to_owned())
        .map_err(|_| {
            format!(
                "{} is not an IRI, such as https://example.org/terms#.",
                quoted(text)
            )
        })
}

impl Settings {
    pub fn read(workbook: &Workbook, notes: &mut Notes) -> Self {
        let mut settings = Self::default();
        let Some(Ok(sheet)) = workbook.find(SETTINGS_SHEET).map(|own| workbook.sheet(own)) else {
            return settings;
        };
        for row in sheet.all_rows() {
            let cells: Vec<_> = row.cells().map(|own| own.1.text()).collect();
            let texts: Vec<_> = cells.iter().map(|own| own.trim()).collect();
            let used = if fold(texts[0]).contains("prefix") {
                3
            } else {
                2
            };
            let place = sheet.place(
                row.number,
                row.cells().take(used).last().map_or(0, |own| own.0),
            );
            match settings.take(&texts, place) {
                Ok(true) => {}
                Ok(false)
                    if texts.iter().any(|own| TITLES.contains(&fold(own).as_str()))
                        && !texts.concat().contains("://") => {}
                Ok(false) => {
                    let message = format!(
                        "The setting {} is not known. There are graph, base, dates, decimal and \
                         prefix.",
                        quoted(texts[0])
                    );
                    notes.say(
                        NoteCode::UnknownSetting,
                        sheet.place(row.number, 0),
                        message,
                    );
                }
                Err(message) => _ = notes.say(NoteCode::WrongSetting, place, message),
            }
        }
        settings
    }

    /// `false` for a row that is no setting.
    fn take(&mut self, texts: &[&str], place: Place) -> Result<bool, String> {
        let one_of = |value: &str, all: &str| format!("{} is none of {all}.", quoted(value));
        match (fold(texts.first().unwrap_or(&"")).as_str(), texts) {
            ("graph", [_, name, ..]) => self.graph = Some(((*name).to_owned(), place)),
            ("base", [_, value, ..]) => self.names.base = Some(iri(value)?),
            ("dates", [_, value, ..]) => {
                let found = Locale::ALL
                    .iter()
                    .find(|own| own.1.eq_ignore_ascii_case(value));
                self.dates = Some(
                    found
                        .ok_or_else(|| one_of(value, "en-AU, en-US, en-CA, fr-CA and ja-JP"))?
                        .0,
                );
            }
            ("decimal", [_, value, ..]) => {
                let found = [Decimal::Point, Decimal::Comma]
                    .into_iter()
                    .find(|own| own.name() == fold(value));
                self.decimal = Some(found.ok_or_else(|| one_of(value, "point and comma"))?);
            }
            ("prefix" | "prefixes" | "@prefix", [_, name, value, ..]) if value.contains(':') => {
                self.add_prefix(name, value)?
            }
            (_, [name, value, ..]) if value.contains("://") || value.starts_with("urn:") => {
                self.add_prefix(name, value)?
            }
            (name @ ("graph" | "base" | "dates" | "decimal"), _) => {
                return Err(format!("The setting {name} has no value."));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_prefix(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name = name.trim_end_matches(':');
        if !name.starts_with(|own: char| own.is_ascii_alphabetic())
            || !name
                .bytes()
                .all(|own| own.is_ascii_alphanumeric() || b"-_".contains(&own))
        {
            return Err(format!(
                "{} is not a prefix. Use letters and digits.",
                quoted(name)
            ));
        }
        let iri = iri(value)?;
        match self.names.prefixes.insert(name.to_owned(), iri.clone()) {
            Some(earlier) if earlier != iri => Err(format!("The prefix {name} is there twice.")),
            _ => Ok(()),
        }
    }
}

/// The graph that a workbook is for, if it is in the excel-path format.
pub fn graph_named_in(workbook: &Workbook) -> Option<String> {
    workbook.find(HEADERS_SHEET)?;
    data_sheets(workbook).flatten().find_map(top_of)?;
    let named = Settings::read(workbook, &mut Notes::default()).graph;
    Some(named.map_or(DEFAULT_GRAPH.to_owned(), |own| own.0))
}
