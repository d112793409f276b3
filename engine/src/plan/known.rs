//! The records that a loader has stored, and how their labels compare with those of a file.

use serde::{Deserialize, Serialize};

use crate::names::{fold, heading_key};
use crate::notes::{Answer, Change, Note};
use crate::value::Properties;

/// How many characters of two labels are compared.
const COMPARED: usize = 60;
/// The likeness from which one label may be another spelling of the other.
const ALIKE: f64 = 0.75;

/// A current record that the loader feeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownRecord {
    pub id: String,
    pub properties: Properties,
}

/// A record's text for each of some properties, in a form that can be compared.
pub(super) type Key = Vec<String>;

fn key(properties: &Properties, names: &[&str], form: impl Fn(&str) -> String) -> Key {
    let text = |name: &&str| properties.get(*name).map(|value| form(&value.text()));
    let texts = names.iter().map(text);
    texts.map(Option::unwrap_or_default).collect()
}

/// Blind to case and to runs of spaces.
pub(super) fn exact_key(properties: &Properties, names: &[&str]) -> Key {
    key(properties, names, fold)
}

/// Also blind to footnote marks, and to whether there is a space at all.
pub(super) fn loose_key(properties: &Properties, names: &[&str]) -> Key {
    key(properties, names, |text| heading_key(text).replace(' ', ""))
}

/// From 0 to 1, for two exact keys. `None` if any label is nothing like its partner.
pub(super) fn likeness(one: &Key, other: &Key) -> Option<f64> {
    let mut differing = one.iter().zip(other).filter(|(one, other)| one != other);
    differing.try_fold(1.0, |all, (one, other)| {
        Some(all * label_likeness(one, other)?)
    })
}

fn label_likeness(one: &str, other: &str) -> Option<f64> {
    fn words(text: &str) -> Vec<&str> {
        let words = crate::names::without_marks(text).split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect()
    }
    let (one, other) = (words(one), words(other));
    let within =
        |few: &[&str], many: &[&str]| !few.is_empty() && few.iter().all(|word| many.contains(word));
    let is_extended = within(&one, &other) || within(&other, &one);
    let (one, other) = (one.concat(), other.concat());
    // Labels that differ in a number, as two grades or maturities do, are two things.
    let digits = |text: &str| text.replace(|c: char| !c.is_numeric(), "");
    if !is_extended && digits(&one) != digits(&other) {
        return None;
    }
    // What long labels start with alike says little, and would hide how they end.
    let pairs = one.chars().zip(other.chars());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let rest = |text: &str| -> String {
        let skipped = shared.saturating_sub(COMPARED / 4);
        text.chars().skip(skipped).take(COMPARED).collect()
    };
    let likeness = strsim::normalized_levenshtein(&rest(&one), &rest(&other));
    if is_extended {
        return Some(likeness.max(ALIKE));
    }
    (likeness >= ALIKE).then_some(likeness)
}

pub(super) fn same_as(id: &str, stored: &str) -> Answer {
    Answer {
        label: format!("The same record as {stored}"),
        change: Change::SameAs {
            id: id.to_owned(),
            stored: stored.to_owned(),
        },
    }
}

/// A note that also counts the rest of its kind keeps the answers of the case that it tells.
pub(super) fn offer(note: &mut Note, answers: impl FnOnce() -> Vec<Answer>) {
    if note.count == 1 {
        note.answers = answers();
    }
}
