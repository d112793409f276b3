//! How far the file's dates reach, beside those that are stored.

use foldhash::HashMap;

use crate::address::Place;
use crate::dates::Instant;
use crate::definition::CheckSettings;
use crate::events::Events;
use crate::notes::{NoteCode, Notes};
use crate::wording::count;

#[derive(Default)]
pub(super) struct Reach {
    lists: Vec<Ends>,
}

/// Where a list ends in the store, and in the file if it is there.
struct Ends {
    record: String,
    list: String,
    stored: Option<Instant>,
    planned: Option<(Instant, Place)>,
}

impl Reach {
    pub fn add(&mut self, record: &str, list: &str, stored: &[&Events], planned: Option<&Events>) {
        let last = |own: &Events| own.timeline.instants().next_back();
        let stored = stored.iter().filter_map(|own| last(own)).max();
        // Without stored values only its date counts, so a first load copies no names.
        let name = |text: &str| {
            if stored.is_some() {
                text.to_owned()
            } else {
                String::new()
            }
        };
        self.lists.push(Ends {
            record: name(record),
            list: name(list),
            stored,
            planned: planned.and_then(|own| Some((last(own)?, own.place(own.len() - 1)))),
        });
    }

    pub fn note(
        &self,
        settings: &CheckSettings,
        last_loaded: Option<&str>,
        revised: usize,
        notes: &mut Notes,
    ) {
        let in_file = || self.lists.iter().filter(|own| own.planned.is_some());
        let (planned, stored) = (
            in_file().filter_map(Ends::planned).max(),
            in_file().filter_map(|own| own.stored).max(),
        );
        // Files that each have other records may end on other dates.
        if let Some((planned, last)) = planned
            .filter(|own| Some(*own) < stored)
            .map(Instant::short)
            .zip(last_loaded)
            && planned.as_str() < last
        {
            let message =
                format!("This file ends on {planned}, and the one loaded before it on {last}.");
            if revised > 0 {
                let message = format!("{message} It would revise {}.", count(revised, "event"));
                notes.say(NoteCode::OlderFileRevises, Place::NONE, message);
            } else if settings.older {
                notes.say(NoteCode::OlderFile, Place::NONE, message);
            }
        }
        let mut by_name: HashMap<&str, Vec<&Ends>> = HashMap::default();
        for ends in self
            .lists
            .iter()
            .filter(|own| settings.stops && own.stored.is_some())
        {
            by_name.entry(&ends.list).or_default().push(ends);
        }
        let mut by_name: Vec<_> = by_name.into_iter().collect();
        by_name.sort_by_key(|own| own.0);
        by_name.into_iter().for_each(|own| note_stops(own.1, notes));
    }
}

impl Ends {
    fn planned(&self) -> Option<Instant> {
        Some(self.planned?.0)
    }
}

/// A series stops if it was up to date, and most of those that were go on without it.
fn note_stops(mut lists: Vec<&Ends>, notes: &mut Notes) {
    let Some(newest) = lists.iter().filter_map(|own| own.stored).max() else {
        return;
    };
    lists.retain(|own| own.stored == Some(newest));
    let (going_on, mut stopped): (Vec<&Ends>, Vec<_>) = lists
        .into_iter()
        .partition(|own| own.planned() > Some(newest));
    if stopped.len() > going_on.len() {
        return;
    }
    stopped.sort_by_key(|own| &own.record);
    for ends in stopped {
        let place = ends.planned.map_or(Place::NONE, |own| own.1);
        notes.add(NoteCode::SeriesStops, "", place, || {
            format!(
                "{} has no value after {}, while others go on.",
                ends.record,
                newest.short()
            )
        });
    }
}
