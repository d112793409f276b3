//! Gives each subject its id and properties. Where the file has lost a label, the stored records
//! supply it, and where the id is made of that label, they say which record the subject is.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::Recipe;
use super::known::{Key, KnownRecord, exact_key, likeness, loose_key, offer, same_as};
use super::recipe::LONGEST_ID;
use crate::extract::{Extract, Subject};
use crate::names::quoted;
use crate::notes::{Answer, NoteCode, Notes};
use crate::value::Properties;

/// How many stored records a question offers, and how many it chooses them from.
const MOST_ANSWERS: usize = 4;
const MOST_CANDIDATES: usize = 2_000;

pub(super) struct Recogniser<'a> {
    extract: &'a Extract,
    recipe: &'a Recipe,
    known: &'a [KnownRecord],
    by_id: OnceCell<HashMap<&'a str, &'a KnownRecord>>,
    /// By the labels that a table has lost.
    indexes: HashMap<&'a [String], Index<'a>>,
    /// The labels that each id has gone to, so that it never goes to two records of the file.
    claims: HashMap<(&'a [String], String), (Key, &'a Subject)>,
    unsettled: Vec<Unsettled<'a>>,
}

/// The stored records by the labels that a table still has.
struct Index<'a> {
    names: Vec<&'a str>,
    by_labels: HashMap<Key, Vec<&'a KnownRecord>>,
}

struct Unsettled<'a> {
    subject: &'a Subject,
    /// What `same_as` calls it.
    id: String,
    labels: Key,
    why: Why<'a>,
}

enum Why<'a> {
    NoMatch,
    Several(Vec<&'a KnownRecord>),
    /// The id that it would have, and the subject that has it.
    Taken(String, &'a Subject),
}

/// An id with its properties, or the reason why the record is left out.
type Identity = Result<(String, Properties), String>;

impl<'a> Recogniser<'a> {
    pub fn new(extract: &'a Extract, recipe: &'a Recipe, known: &'a [KnownRecord]) -> Self {
        Self {
            extract,
            recipe,
            known,
            by_id: OnceCell::new(),
            indexes: HashMap::default(),
            claims: HashMap::default(),
            unsettled: Vec::new(),
        }
    }

    /// `None` for a subject that [`Self::ask`] will ask about.
    pub fn identify(&mut self, subject: &'a Subject) -> Option<Identity> {
        let (recipe, mut properties) = (self.recipe, subject.all_properties());
        let id_of =
            |properties: &Properties| recipe.record_id(properties).map(|id| recipe.kept(id));
        let added = recipe.add_properties(&mut properties);
        if subject.lost.is_empty() {
            return Some(added.and_then(|()| Ok((id_of(&properties)?, properties))));
        }
        let unknown = recipe.made_of(&subject.lost);
        let id = if recipe.record_id.names().any(|own| unknown.contains(&own)) {
            Ok(self.recognise(subject, &properties, &unknown)?)
        } else {
            id_of(&properties)
        };
        Some(id.and_then(|id| {
            let properties = self.restored(subject, &id)?;
            Ok((id, properties))
        }))
    }

    fn stored(&self, id: &str) -> Option<&'a KnownRecord> {
        let all = || {
            self.known
                .iter()
                .map(|own| (own.id.as_str(), own))
                .collect()
        };
        self.by_id.get_or_init(all).get(id).copied()
    }

    /// The subject's properties, with those that the file has lost taken from its record.
    fn restored(&self, subject: &Subject, id: &str) -> Result<Properties, String> {
        let stored = self.stored(id);
        let lost = subject.lost.iter();
        let kept =
            lost.filter_map(|name| Some((name.clone(), stored?.properties.get(name)?.clone())));
        let mut properties = subject.all_properties();
        properties.extend(kept.clone());
        self.recipe.add_properties(&mut properties)?;
        // What is stored has been through the loader's own templates already.
        properties.extend(kept);
        Ok(properties)
    }

    fn recognise(
        &mut self,
        subject: &'a Subject,
        properties: &Properties,
        unknown: &[&str],
    ) -> Option<String> {
        let (extract, known) = (self.extract, self.known);
        let index = (self.indexes.entry(&subject.lost))
            .or_insert_with(|| Index::new(extract, known, unknown));
        let (labels, id) = (
            exact_key(properties, &index.names),
            self.recipe.id_of_labels(properties, &index.names),
        );
        let alike = index.by_labels.get(&loose_key(properties, &index.names));
        let alike = alike.map_or(&[][..], Vec::as_slice);
        let is_equal = |own: &&&KnownRecord| exact_key(&own.properties, &index.names) == labels;
        let equal: Vec<_> = alike.iter().filter(is_equal).collect();
        let found = match (&equal[..], self.recipe.same_as.get(&id), alike) {
            ([only], ..) => Ok(only.id.clone()),
            (_, Some(answered), _) => Ok(answered.clone()),
            (.., [only]) => Ok(only.id.clone()),
            (.., []) => Err(Why::NoMatch),
            (.., several) => Err(Why::Several(
                several[..several.len().min(MOST_ANSWERS)].into(),
            )),
        };
        let why = match found {
            Ok(found) => {
                let claim = self.claims.entry((&subject.lost, found.clone()));
                let (first_labels, first) = claim.or_insert_with(|| (labels.clone(), subject));
                if *first_labels == labels {
                    return Some(found);
                }
                Why::Taken(found, first)
            }
            Err(why) => why,
        };
        self.unsettled.push(Unsettled {
            subject,
            id,
            labels,
            why,
        });
        None
    }

    /// Leaves a problem for each subject that could not be recognised.
    pub fn ask(&self, notes: &mut Notes) {
        for own in &self.unsettled {
            let (code, place) = (NoteCode::RecordNotRecognised, own.subject.place);
            if self.known.is_empty() {
                notes.add(code, "", place, || nothing_stored(own.subject));
            } else {
                let note = notes.add(code, &own.id, place, || own.message());
                offer(note, || self.answers(own));
            }
        }
    }

    fn answers(&self, own: &Unsettled<'a>) -> Vec<Answer> {
        let lost = &own.subject.lost[..];
        let is_free = |other: &&KnownRecord| !self.claims.contains_key(&(lost, other.id.clone()));
        let candidates: Vec<_> = match &own.why {
            Why::Several(several) => several.iter().copied().filter(is_free).collect(),
            Why::Taken(..) => return Vec::new(),
            Why::NoMatch => {
                let names = &self.indexes[lost].names;
                let score = |other: &&KnownRecord| {
                    let labels = exact_key(&other.properties, names);
                    let equal = labels.iter().zip(&own.labels).filter(|own| own.0 == own.1);
                    // The bits of positive numbers are in the order of the numbers.
                    let likeness = likeness(&labels, &own.labels).map(f64::to_bits);
                    std::cmp::Reverse((likeness, equal.count()))
                };
                let free = self.known.iter().filter(is_free);
                let mut free: Vec<_> = free.take(MOST_CANDIDATES).collect();
                free.sort_by_cached_key(score);
                free
            }
        };
        let offered = candidates.iter().take(MOST_ANSWERS);
        let mut answers: Vec<_> = offered.map(|other| same_as(&own.id, &other.id)).collect();
        if self.stored(&own.id).is_none() && own.id.chars().count() <= LONGEST_ID {
            answers.push(Answer {
                label: format!("A new record, {}", own.id),
                ..same_as(&own.id, &own.id)
            });
        }
        answers
    }
}

impl<'a> Index<'a> {
    fn new(extract: &'a Extract, known: &'a [KnownRecord], unknown: &[&str]) -> Self {
        let labels = extract.vocabulary.labels.iter().map(String::as_str);
        let names: Vec<_> = labels.filter(|name| !unknown.contains(name)).collect();
        let mut by_labels = HashMap::<_, Vec<_>>::default();
        for record in known {
            let key = loose_key(&record.properties, &names);
            by_labels.entry(key).or_default().push(record);
        }
        Self { names, by_labels }
    }
}

impl Unsettled<'_> {
    fn message(&self) -> String {
        let (labels, lost) = (shown(self.subject), self.subject.lost.join(" and "));
        let why = match &self.why {
            Why::NoMatch => {
                format!("no stored record matches {labels}. Say which it is, or that it is new")
            }
            Why::Several(several) => format!(
                "{labels} could be {} or {}. Say which it is, or put {lost} back in the file",
                several[0].id, several[1].id
            ),
            Why::Taken(id, first) => format!(
                "both {} and {labels} would be {id}. Tell them apart in the file, or change \
                 records.same_as",
                shown(first)
            ),
        };
        format!("The file no longer gives the {lost} that record ids are made of, and {why}.")
    }
}

fn nothing_stored(subject: &Subject) -> String {
    format!(
        "The file no longer gives the {} that record ids are made of, and there are no stored \
         records to recognise {} among. Load an earlier file first, or change the record _id.",
        subject.lost.join(" and "),
        shown(subject)
    )
}

fn shown(subject: &Subject) -> String {
    let labels = subject.properties.values().map(|own| quoted(&own.text()));
    let labels = labels.collect::<Vec<_>>().join(", ");
    crate::definition::or_default(&labels, "the values with no label").to_owned()
}
