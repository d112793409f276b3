//! Looks at what a file changes for what a person should see before it is saved.

mod reach;
mod values;

use self::reach::Reach;
use self::values::{Finding, ListCheck};
use crate::address::Place;
use crate::compare::Difference;
use crate::definition::{CheckSettings, DEFAULT_VALUE_FIELD, Definition, or_default};
use crate::events::Events;
use crate::history::Stated;
use crate::names::{fold, name_of, quoted};
use crate::notes::{NoteCode, Notes};
use crate::plan::{List, Plan, Record};
use crate::series::Source;

const UNIT_WORDS: [&str; 4] = ["unit", "units", "currency", "uom"];

pub struct Inspector {
    settings: CheckSettings,
    reach: Reach,
    /// The largest restatement so far, and the cells of all.
    restated: (Option<Finding>, Vec<Place>),
    notes: Notes,
}

impl Inspector {
    pub fn new(definition: &Definition, plan: &Plan) -> Self {
        let (mut settings, mut notes) = (definition.checks.clone(), plan.notes.clone());
        let value_field = or_default(&definition.events.value_field, DEFAULT_VALUE_FIELD);
        for rule in &mut settings.rules {
            rule.field = name_of(or_default(&rule.field, value_field));
            if !plan
                .lists()
                .any(|own| own.events.field(&rule.field).is_some())
            {
                let message = format!("A rule names the field {}, which no event has.", rule.field);
                notes.say(NoteCode::RuleBroken, Place::NONE, message);
            }
        }
        Self {
            settings,
            reach: Reach::default(),
            restated: Default::default(),
            notes,
        }
    }

    /// A record of the file, with how it is stored.
    pub fn record(&mut self, record: &Record, stored: &Stated) {
        let is_unit = |name: &str| {
            words(name)
                .iter()
                .any(|own| UNIT_WORDS.contains(&own.as_str()))
        };
        let differing = record.properties.iter().filter_map(|(name, new)| {
            let old = stored
                .properties
                .get(name)
                .filter(|old| *old != new && is_unit(name))?;
            Some((name.as_str(), old.text(), new.text()))
        });
        let read = record
            .series
            .iter()
            .filter(|own| matches!(own.source, Source::Events { .. }));
        let of_series =
            read.filter_map(|new| Some((stored.series.iter().find(|own| own.id == new.id)?, new)));
        let of_series = of_series.flat_map(|(old, new)| {
            let (old, new) = (old.of_events(), new.of_events());
            [
                ("currency", old[0].into(), new[0].into()),
                ("unit", old[1].into(), new[1].into()),
            ]
        });
        let plain = |text: &str| fold(text).replace([' ', '(', ')', '[', ']', '.'], "");
        let mut changed = differing
            .chain(of_series)
            .filter(|own| own.1 != own.2 && !own.1.is_empty());
        if let Some((name, old, new)) = changed.find(|own| plain(&own.1) != plain(&own.2)) {
            let (old, new) = (quoted(&old), quoted(&new));
            self.notes.add(
                NoteCode::UnitChanged,
                &format!("{old}{new}"),
                record.place,
                || format!("The {name} of {} changes from {old} to {new}.", record.id),
            );
        }
    }

    /// A list of the file, against the blocks that are stored for it.
    pub fn list(
        &mut self,
        record: &Record,
        planned: &List,
        stored: &[&Events],
        difference: &Difference,
    ) {
        self.reach
            .add(&record.id, &planned.name, stored, Some(&planned.events));
        let check = ListCheck {
            settings: &self.settings,
            record: &record.id,
            planned: &planned.events,
            stored,
            difference,
        };
        for finding in check.findings() {
            let (largest, places) = &mut self.restated;
            if finding.code != NoteCode::LargeRestatement {
                self.notes
                    .add(finding.code, &finding.subject, finding.place, || {
                        finding.message
                    });
                continue;
            }
            places.push(finding.place);
            if largest.as_ref().is_none_or(|own| finding.size > own.size) {
                *largest = Some(finding);
            }
        }
    }

    /// A list of the loader that the file does not have.
    pub fn absent_list(&mut self, record: &str, list: &str, stored: &[&Events]) {
        self.reach.add(record, list, stored, None);
    }

    /// The plan's notes, with those of the checks. `last_loaded` is the last date of the file that
    /// was loaded before.
    pub fn finish(mut self, last_loaded: Option<&str>, revised: usize) -> Notes {
        if let (Some(largest), places) = self.restated {
            let others = places.into_iter().filter(|own| *own != largest.place);
            for place in [largest.place].into_iter().chain(others) {
                self.notes
                    .add(largest.code, "", place, || largest.message.clone());
            }
        }
        self.reach
            .note(&self.settings, last_loaded, revised, &mut self.notes);
        self.notes
    }
}

/// `SourceUnit` and `source_unit` both have the word `unit`, and `Community` has not.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push('_');
        }
        spaced.push(letter);
    }
    spaced.split('_').map(str::to_lowercase).collect()
}
