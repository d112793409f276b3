//! Proposes short ids that begin with the loader's code and keep records apart.

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::kinds::mentions;
use crate::definition::{DEFAULT_LIST, Definition, RecordSettings};
use crate::extract::{Extract, Subject};
use crate::names::{compact, fold, id_of};
use crate::value::Value;

/// A label that makes a longer id than this gets an alias.
const LONGEST_LABEL: usize = 40;
/// Past this many labels, aliases would swamp the loader, and only the worst get one.
const MOST_ALIASES: usize = 300;

/// Whether two labels differ in nothing but their footnote marks, such as the grades A and A*.
pub(super) fn marks_tell_apart(extract: &Extract) -> bool {
    let mut seen = HashMap::default();
    extract.subjects.iter().any(|subject| {
        let labels: Vec<_> = subject
            .properties
            .values()
            .map(|value| fold(&value.text()))
            .collect();
        let written = fold(&subject.written);
        *seen.entry(labels).or_insert_with(|| written.clone()) != written
    })
}

pub(crate) fn propose(definition: &mut Definition, extract: &Extract) {
    let labels: Vec<&str> = extract
        .vocabulary
        .labels
        .iter()
        .map(String::as_str)
        .collect();
    let key = if definition.layout.records.is_some() {
        labels.iter().copied().take(1).collect()
    } else {
        key(&labels, &extract.subjects)
    };
    let mut records = RecordSettings {
        id: key.iter().fold(definition.code.to_string(), |id, name| {
            format!("{id}_{{{name}}}")
        }),
        name: name_template(definition, extract, &key),
        properties: std::mem::take(&mut definition.records.properties),
        kind: std::mem::take(&mut definition.records.kind),
        same_as: std::mem::take(&mut definition.records.same_as),
        ..RecordSettings::default()
    };
    for name in &key {
        let texts = extract.subjects.iter().map(|own| {
            own.properties
                .get(*name)
                .map(Value::text)
                .unwrap_or_default()
        });
        let texts: IndexMap<_, _> = texts.map(|text| (fold(&text), text.into_owned())).collect();
        records.compact |= texts
            .values()
            .any(|text| text.is_empty() || compact(&id_of(text)) != id_of(text));
        records
            .aliases
            .extend(aliases(&texts.into_values().collect::<Vec<_>>()));
    }
    definition.records = records;
    let mut spans = extract.tracks.iter().map(|track| track.span);
    let is_mixed = spans
        .next()
        .is_some_and(|first| spans.any(|span| span != first));
    if is_mixed && definition.events.list == DEFAULT_LIST {
        "{frequency}".clone_into(&mut definition.events.list);
    }
}

/// How unfit a property is for an id: codes are best, then names, and units and amounts worst.
fn unfitness(name: &str, subjects: &[Subject]) -> (u8, usize) {
    let values = || {
        subjects
            .iter()
            .take(200)
            .filter_map(|own| own.properties.get(name))
    };
    let length = values()
        .map(|value| value.text().chars().count())
        .sum::<usize>()
        / values().count().max(1);
    let is_code = mentions(name, &["code", "ticker", "symbol", "iso"])
        || name.to_lowercase().ends_with("key")
        || name.ends_with("ID")
        || fold(name).split('_').any(|word| word == "id");
    let is_amount = |value: &Value| {
        matches!(value, Value::Number(_))
            || super::kinds::dated(crate::sheet::Cell::Text(&value.text()))
                .is_some_and(|own| own.day.is_some())
    };
    let class = match name {
        _ if is_code && values().count() == subjects.len().min(200) && length <= LONGEST_LABEL => 0,
        "Name" => 1,
        "Section" | "Parent" | "Table" | "Sheet" => 3,
        _ if mentions(name, &["unit"]) && length > 0 || values().all(is_amount) => 4,
        _ => 2,
    };
    (class, length)
}

/// The fewest labels that tell the subjects apart, in the order of the file.
fn key<'a>(labels: &[&'a str], subjects: &[Subject]) -> Vec<&'a str> {
    let column = |name: &&str| {
        let mut codes = IndexSet::new();
        let code = |own: &Subject| {
            codes
                .insert_full(own.properties.get(*name).map(|value| fold(&value.text())))
                .0
        };
        subjects.iter().map(code).collect::<Vec<_>>()
    };
    let columns: Vec<_> = labels.iter().map(column).collect();
    let distinct = |kept: &[usize]| {
        let row = |subject: usize| {
            kept.iter()
                .map(|at| columns[*at][subject])
                .collect::<Vec<_>>()
        };
        (0..subjects.len()).map(row).collect::<HashSet<_>>().len()
    };
    let mut kept: Vec<_> = (0..labels.len()).collect();
    let all = distinct(&kept);
    let mut order = kept.clone();
    order.sort_by_cached_key(|at| std::cmp::Reverse(unfitness(labels[*at], subjects)));
    for at in order {
        let rest: Vec<_> = kept.iter().copied().filter(|own| *own != at).collect();
        let (class, length) = unfitness(labels[at], subjects);
        // The one record of a file still takes a short label, in case more follow.
        let says_enough = !rest.is_empty() || class > 2 || length > LONGEST_LABEL;
        if distinct(&rest) == all && says_enough {
            kept = rest;
        }
    }
    kept.into_iter().map(|at| labels[at]).collect()
}

fn name_template(definition: &Definition, extract: &Extract, key: &[&str]) -> String {
    let vocabulary = &extract.vocabulary;
    let has_name = |name: &&String| name.to_lowercase().contains("name");
    let names: Vec<&str> = if definition.layout.records.is_some() {
        let own = extract
            .subjects
            .iter()
            .flat_map(|subject| subject.properties.keys());
        own.take(500)
            .find(has_name)
            .map(String::as_str)
            .into_iter()
            .collect()
    } else {
        let is_name = |name: &&str| *name == "Name" || name.starts_with("Group");
        let named = vocabulary.labels.iter().find(has_name).map(String::as_str);
        let is_coded = |name: &str| named.is_some() && unfitness(name, &extract.subjects).0 == 0;
        let labels = vocabulary.labels.iter().map(String::as_str);
        let shown = |name: &&str| {
            is_name(name)
                || key.contains(name) && !is_coded(name)
                || Some(*name) == named && key.iter().any(|own| is_coded(own))
        };
        labels.filter(shown).collect()
    };
    let title = ["Series_Title", "Title"]
        .into_iter()
        .find(|name| vocabulary.properties.contains(*name));
    let names = if names.is_empty() && key.is_empty() {
        title.into_iter().collect()
    } else {
        names
    };
    names
        .iter()
        .map(|name| format!("{{{name}}}"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Other texts for the labels whose ids would be long, or the same as another's.
fn aliases(labels: &[String]) -> Vec<(String, String)> {
    let plain = |label: &str| compact(&id_of(label)).to_uppercase();
    let longest = if labels.len() > MOST_ALIASES {
        3 * LONGEST_LABEL
    } else {
        LONGEST_LABEL
    };
    let mut counts = HashMap::<_, usize>::default();
    labels
        .iter()
        .for_each(|label| *counts.entry(plain(label)).or_default() += 1);
    let is_long = |label: &str| plain(label).chars().count() > longest;
    let needs_one = |label: &&String| {
        !label.is_empty()
            && (is_long(label) || counts[&plain(label)] > 1 || plain(label).is_empty())
    };
    let (needy, fine): (Vec<_>, Vec<_>) = labels.iter().partition(needs_one);
    let mut taken: HashSet<_> = fine.iter().map(|label| plain(label)).collect();
    let words: Vec<Vec<String>> = needy
        .iter()
        .map(|label| plain(&spelt(label)).split('_').map(str::to_owned).collect())
        .collect();
    let shared = |at: &usize| {
        words.len() > 1
            && words
                .iter()
                .all(|own| own.len() > at + 1 && own[*at] == words[0][*at])
    };
    let shared = (0..).take_while(shared).count();
    let alias = |(label, words): (&String, &Vec<String>)| {
        let short = shortened(if is_long(label) {
            &words[shared..]
        } else {
            words
        });
        let alias = crate::names::free_name(crate::definition::or_default(&short, "X"), |own| {
            taken.contains(own)
        });
        taken.insert(alias.clone());
        (label.clone(), alias)
    };
    needy.into_iter().zip(&words).map(alias).collect()
}

/// A label with its signs as words, since an id would lose them.
fn spelt(label: &str) -> String {
    const SIGNS: [(char, &str); 7] = [
        ('&', " and "),
        ('+', " plus "),
        ('%', " pct "),
        ('<', " under "),
        ('*', " star "),
        ('$', " usd "),
        ('#', " no "),
    ];
    SIGNS.iter().fold(label.to_owned(), |label, (sign, word)| {
        label.replace(*sign, word)
    })
}

/// The first and last words, since labels of one table mostly differ at their ends.
fn shortened(words: &[String]) -> String {
    let mut words = words.to_vec();
    while words.len() > 2 && words.join("_").chars().count() > LONGEST_LABEL {
        words.remove(words.len() / 2);
    }
    words.join("_").chars().take(LONGEST_LABEL).collect()
}
