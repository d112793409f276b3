//! Faults in the data, returned beside a plan: what is left out, warnings and problems.

mod answers;
mod codes;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::answers::{Answer, Change, Line};
pub use self::codes::{Level, NoteCode};
use crate::address::Place;
use crate::definition::is_default;

/// How many cells a note lists. It counts them all.
const LISTED_CELLS: usize = 50;
/// How many notes of one code are kept apart. The last also counts the rest.
const NOTES_OF_A_CODE: usize = 25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemas", derive(utoipa::ToSchema))]
pub struct Note {
    pub code: NoteCode,
    pub message: String,
    pub sheet: Option<String>,
    /// The first cell that it concerns.
    pub cell: Option<String>,
    pub count: usize,
    /// The first cells that it concerns, all on its sheet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cells: Vec<String>,
    /// Where the note is a question, its answers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answers: Vec<Answer>,
}

impl Note {
    /// A note on a whole file or loader.
    pub fn new(code: NoteCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            sheet: None,
            cell: None,
            count: 1,
            cells: Vec::new(),
            answers: Vec::new(),
        }
    }
}

/// Collects notes, counting those of one code, subject and sheet as one.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    sheets: Vec<String>,
    notes: IndexMap<NoteCode, Vec<(String, Option<usize>, Note)>>,
}

impl Notes {
    /// Notes on a file with these sheets.
    pub fn new(sheets: Vec<String>) -> Self {
        let notes = IndexMap::new();
        Self { sheets, notes }
    }

    /// Counts one more case, at `place`. The message is that of the first case.
    pub fn add(
        &mut self,
        code: NoteCode,
        subject: &str,
        place: Place,
        message: impl FnOnce() -> String,
    ) -> &mut Note {
        let notes = self.notes.entry(code).or_default();
        let same = |(own, sheet, _): &(String, _, _)| own == subject && *sheet == place.sheet();
        let at = notes.iter().position(same).unwrap_or(notes.len());
        let at = at.min(NOTES_OF_A_CODE);
        if at == notes.len() {
            let mut note = Note::new(code, message());
            if at == NOTES_OF_A_CODE {
                note.message = format!("More of the same kind, the first: {}", note.message);
            }
            note.sheet = place.sheet().and_then(|at| self.sheets.get(at).cloned());
            note.cell = place.sheet().map(|_| place.to_string());
            note.count = 0;
            notes.push((subject.to_owned(), place.sheet(), note));
        }
        let (_, sheet, note) = &mut notes[at];
        note.count += 1;
        if note.cells.len() < LISTED_CELLS && sheet.is_some() && *sheet == place.sheet() {
            note.cells.push(place.to_string());
        }
        note
    }

    /// Adds a note that stands alone.
    pub fn say(&mut self, code: NoteCode, place: Place, message: String) -> &mut Note {
        self.add(code, &message, place, || message.clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.notes.values().flatten().map(|(_, _, note)| note)
    }

    pub fn of_level(&self, level: Level) -> Vec<Note> {
        let of_level = self.iter().filter(|note| note.code.level() == level);
        of_level.cloned().collect()
    }

    pub fn has(&self, code: NoteCode) -> bool {
        self.notes.contains_key(&code)
    }

    pub fn has_problems(&self) -> bool {
        self.notes.keys().any(|code| code.level() == Level::Problem)
    }
}
