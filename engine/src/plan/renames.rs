//! Offers a new record of the file as another name for a stored one that the file lacks.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::known::{Key, KnownRecord, exact_key, likeness, offer, same_as};
use super::{Recipe, Record};
use crate::extract::Extract;
use crate::names::quoted;
use crate::notes::{NoteCode, Notes};
use crate::value::Properties;

/// The most pairs of a new and a missing record whose labels are compared for likeness.
const MOST_PAIRS: usize = 20_000;

/// How likely a rename is, and the positions of its new and its missing record.
type Pair = (f64, usize, usize);

struct Renames<'a> {
    /// The properties that the file gives each record of its own.
    names: Vec<&'a str>,
    new: Vec<(&'a Record, Key)>,
    missing: Vec<(&'a KnownRecord, Key)>,
    /// The labels of the records that are both stored and in the file.
    staying: Vec<Key>,
}

pub(super) fn note(
    records: &[Record],
    known: &[KnownRecord],
    (extract, recipe): (&Extract, &Recipe),
    notes: &mut Notes,
) {
    let Some(renames) = Renames::of(records, known, (extract, recipe)) else {
        return;
    };
    let in_id = |at: &usize| {
        let filled = [renames.names[*at].to_owned()];
        let made = recipe.made_of(&filled);
        recipe.record_id.names().any(|name| made.contains(&name))
    };
    let changing = (0..renames.names.len()).filter(in_id);
    let mut pairs: Vec<_> = changing.flat_map(|at| renames.equal_but_for(at)).collect();
    pairs.extend(renames.alike());
    pairs.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut paired_new, mut paired_missing) = (HashSet::default(), HashSet::default());
    for (new, missing) in renames.equal_but_for_units() {
        paired_new.insert(new);
        paired_missing.insert(missing);
        let (record, stored) = (renames.new[new].0, &renames.missing[missing].0.id);
        notes.add(NoteCode::UnitChanged, "", record.place, || {
            format!(
                "{stored} now comes in another unit, which makes the new record {}.",
                record.id
            )
        });
    }
    for (_, new, missing) in pairs {
        if !paired_new.contains(&new) && paired_missing.insert(missing) {
            paired_new.insert(new);
            renames.say(new, missing, notes);
        }
    }
}

impl<'a> Renames<'a> {
    /// `None`, after one look-up for each record, unless some are new and some are missing.
    fn of(
        records: &'a [Record],
        known: &'a [KnownRecord],
        (extract, recipe): (&'a Extract, &Recipe),
    ) -> Option<Self> {
        if known.is_empty() {
            return None;
        }
        let mut new: HashSet<_> = records.iter().map(|own| own.id.as_str()).collect();
        let (staying, missing): (Vec<_>, Vec<_>) =
            known.iter().partition(|own| new.remove(own.id.as_str()));
        // A record that the loader has been told about is not asked about again.
        for id in recipe.same_as.values() {
            new.remove(id.as_str());
        }
        if new.is_empty() || missing.is_empty() {
            return None;
        }
        let names = extract
            .subjects
            .iter()
            .flat_map(|own| own.properties.keys());
        let names = Vec::from_iter(names.map(String::as_str).collect::<IndexSet<_>>());
        let key = |properties: &Properties| exact_key(properties, &names);
        let new = records.iter().filter(|own| new.contains(own.id.as_str()));
        let mut new: Vec<_> = new.map(|own| (own, key(&own.properties))).collect();
        let missing = missing.into_iter().map(|own| (own, key(&own.properties)));
        let mut missing: Vec<_> = missing.collect();
        // Equal labels under another id come of a changed template, and not of the file.
        let stored: HashSet<_> = missing.iter().map(|own| &own.1).collect();
        let equal = new.iter().filter(|own| stored.contains(&own.1));
        let equal: HashSet<_> = equal.map(|own| own.1.clone()).collect();
        new.retain(|own| !equal.contains(&own.1));
        missing.retain(|own| !equal.contains(&own.1));
        let staying = staying.iter().map(|own| key(&own.properties));
        let staying = staying.chain(equal).collect();
        Some(Self {
            names,
            new,
            missing,
            staying,
        })
    }

    /// The pairs that differ in one property, and that alone have their other ones.
    fn equal_but_for(&self, changed: usize) -> Vec<Pair> {
        fn rest(key: &Key, changed: usize) -> (&[String], &[String]) {
            (&key[..changed], &key[changed + 1..])
        }
        let all = (self.new.iter().map(|own| &own.1))
            .chain(self.missing.iter().map(|own| &own.1))
            .chain(&self.staying);
        let mut counts = HashMap::<_, usize>::default();
        all.for_each(|key| *counts.entry(rest(key, changed)).or_default() += 1);
        let missing = self.missing.iter().enumerate();
        let missing: HashMap<_, _> = missing
            .map(|(at, own)| (rest(&own.1, changed), at))
            .collect();
        // Any two records may share a unit.
        let tells = |key: &Key| {
            let mut labels = self.names.iter().zip(key).enumerate();
            labels.any(|(at, (name, text))| {
                at != changed && !text.is_empty() && !name.to_lowercase().contains("unit")
            })
        };
        let pair = |(at, (_, key)): (usize, &(_, Key))| {
            let rest = rest(key, changed);
            let partner = *missing.get(&rest)?;
            (counts[&rest] == 2 && tells(key)).then_some((1.0, at, partner))
        };
        self.new.iter().enumerate().filter_map(pair).collect()
    }

    /// The pairs that differ only in a unit: a property of that name, or as in `Wheat ($/kg)`.
    fn equal_but_for_units(&self) -> Vec<(usize, usize)> {
        let bare = |key: &Key| -> Key {
            let label = |(name, text): (&&str, &String)| match text.rsplit_once(['(', '[']) {
                _ if name.to_lowercase().starts_with("unit") => String::new(),
                Some((rest, unit)) if unit.contains(['/', '%', '=', '$', '€', '£', '¥']) => {
                    rest.to_owned()
                }
                _ => text.clone(),
            };
            self.names.iter().zip(key).map(label).collect()
        };
        let missing: HashMap<_, _> = self
            .missing
            .iter()
            .map(|own| bare(&own.1))
            .zip(0..)
            .collect();
        let partner = |(at, own): (usize, &(_, Key))| Some((at, *missing.get(&bare(&own.1))?));
        self.new.iter().enumerate().filter_map(partner).collect()
    }

    /// The pairs whose labels are all equal or much alike, among the first that are compared.
    fn alike(&self) -> impl Iterator<Item = Pair> {
        let pairs = (0..self.new.len())
            .flat_map(|new| (0..self.missing.len()).map(move |missing| (new, missing)));
        pairs.take(MOST_PAIRS).filter_map(|(new, missing)| {
            let likeness = likeness(&self.new[new].1, &self.missing[missing].1)?;
            Some((likeness, new, missing))
        })
    }

    fn say(&self, new: usize, missing: usize, notes: &mut Notes) {
        let ((record, labels), (stored, old_labels)) = (&self.new[new], &self.missing[missing]);
        let changed = (0..self.names.len()).find(|at| labels[*at] != old_labels[*at]);
        let name = self.names[changed.unwrap_or_default()];
        let shown =
            |own: &Properties| quoted(&own.get(name).map(|own| own.text()).unwrap_or_default());
        let note = notes.add(NoteCode::LikelyRename, &record.id, record.place, || {
            format!(
                "{} is new, and {} is not in the file. If {} is now called {}, say that they are \
                 the same record.",
                record.id,
                stored.id,
                shown(&stored.properties),
                shown(&record.properties)
            )
        });
        offer(note, || vec![same_as(&record.id, &stored.id)]);
    }
}
