//! The records sheet: a row for each record, joined to the values by one column.

use foldhash::HashMap;

use super::coverage::Area;
use super::sheets::{note_renamed, records_sheet};
use super::{Extraction, Subject, named_sheet};
use crate::address::Place;
use crate::names::{fold, free_name, heading_key, name_of, quoted};
use crate::notes::NoteCode;
use crate::sheet::Sheet;
use crate::value::{Properties, Value};

pub(super) struct Listing {
    sheet: String,
    /// The property that joins.
    key: String,
    rows: Vec<Listed>,
    by_key: HashMap<String, usize>,
}

struct Listed {
    properties: Properties,
    place: Place,
    has_values: bool,
}

/// The row and column of a heading near the top of a sheet.
pub(super) fn heading_row_of(sheet: &Sheet, heading: &str) -> Option<(u32, u32)> {
    let key = heading_key(heading);
    let rows = sheet.all_rows().take(50);
    let mut cells = rows.flat_map(|row| row.cells().map(move |cell| (row.number, cell)));
    let found = cells.find(|(_, (_, cell))| heading_key(&cell.text()) == key);
    found.map(|(row, (column, _))| (row, column))
}

impl Extraction<'_> {
    pub(super) fn read_listing(&mut self) {
        let Some(lookup) = &self.layout.records else {
            return;
        };
        let notes = &mut self.extract.notes;
        let found = records_sheet(self.workbook, self.layout);
        let name = found.map_or(&lookup.sheet, |at| &self.extract.sheets[at]);
        let Some(sheet) = named_sheet(self.workbook, name, "records sheet", notes) else {
            return;
        };
        if self.workbook.find(&lookup.sheet).is_none() {
            note_renamed(&lookup.sheet, sheet, notes);
        }
        match heading_row_of(sheet, &lookup.key) {
            Some((row, column)) => self.listing = Some(self.listing_of(sheet, row, column)),
            None => {
                let (key, name) = (quoted(&lookup.key), quoted(&sheet.name));
                let message =
                    format!("The id column {key} is missing from the records sheet {name}.");
                notes.say(NoteCode::MissingColumn, sheet.place(0, 0), message);
            }
        }
    }

    fn listing_of(&mut self, sheet: &Sheet, heading_row: u32, key_column: u32) -> Listing {
        let key = name_of(&sheet.cell(heading_row, key_column).text());
        let mut columns = vec![(key_column, key.clone())];
        for (column, heading) in sheet
            .row(heading_row)
            .cells()
            .filter(|own| own.0 != key_column)
        {
            let taken = |name: &str| columns.iter().any(|(_, own)| own == name);
            columns.push((column, free_name(&heading.text(), taken)));
        }
        let vocabulary = &mut self.extract.vocabulary;
        vocabulary
            .properties
            .extend(columns.iter().map(|(_, name)| name.clone()));
        vocabulary.labels.insert(key.clone());
        let mut listing = Listing {
            sheet: sheet.name.clone(),
            key,
            rows: Vec::new(),
            by_key: HashMap::default(),
        };
        let rows = heading_row + 1..sheet.height();
        for row in sheet.rows(rows.clone()) {
            let property = |(at, name): &(_, String)| {
                Some((name.clone(), self.labels.property(row.cell(*at))?))
            };
            let properties = columns.iter().filter_map(property).collect();
            self.list(
                &mut listing,
                properties,
                sheet.place(row.number, key_column),
            );
        }
        let columns = columns.into_iter().map(|(column, _)| column);
        let area = Area::of_properties(sheet, Some(heading_row), rows, columns);
        self.extract.coverage.areas.push(area);
        listing
    }

    fn list(&mut self, listing: &mut Listing, properties: Properties, place: Place) {
        let notes = &mut self.extract.notes;
        let Some(id) = properties.get(&listing.key).map(Value::text) else {
            let message = || format!("A row of the records sheet has no {}.", listing.key);
            notes.add(NoteCode::RecordNotSaved, "no key", place, message);
            return;
        };
        if let Some(first) = listing.by_key.insert(fold(&id), listing.rows.len()) {
            let first = listing.rows[first].place;
            notes.add(NoteCode::RecordIdTwice, "key", place, || {
                format!(
                    "The records sheet has the id {} twice, in {first} and {place}.",
                    quoted(&id)
                )
            });
        }
        listing.rows.push(Listed {
            properties,
            place,
            has_values: false,
        });
    }

    /// Adds a subject, joined to its row of the records sheet. `None` if that has no such row.
    pub(super) fn add_subject(&mut self, mut subject: Subject) -> Option<usize> {
        if let Some(listing) = &mut self.listing {
            let labels = &mut subject.properties;
            let at = labels.get_index_of(&listing.key).unwrap_or_default();
            let label = labels
                .shift_remove_index(at)
                .map(|(_, value)| value.text().into_owned());
            let label = label.unwrap_or_default();
            let Some(&row) = listing.by_key.get(&fold(&label)) else {
                self.extract
                    .notes
                    .say(NoteCode::NotARecord, subject.place, {
                        let (label, sheet) = (quoted(&label), quoted(&listing.sheet));
                        format!(
                            "{label} is not a record of the sheet {sheet}, \
                         so its values are not loaded."
                        )
                    });
                return None;
            };
            let listed = &mut listing.rows[row];
            listed.has_values = true;
            let own = std::mem::replace(labels, listed.properties.clone());
            labels.extend(own);
            (subject.listed, subject.place) = (Some(row), listed.place);
        }
        self.subjects.push(subject);
        Some(self.subjects.len() - 1)
    }

    pub(super) fn add_records_without_values(&mut self) {
        let Some(listing) = self.listing.take() else {
            return;
        };
        let silent = self.extract.notes.has_problems();
        for (row, listed) in listing
            .rows
            .into_iter()
            .enumerate()
            .filter(|own| !own.1.has_values)
        {
            let id = listed
                .properties
                .get(&listing.key)
                .map(Value::text)
                .unwrap_or_default();
            if !silent {
                self.extract
                    .notes
                    .add(NoteCode::RecordWithoutValues, "", listed.place, || {
                        format!(
                            "The record {} has no column of values. It is saved with no events.",
                            quoted(&id)
                        )
                    });
            }
            self.subjects.push(Subject {
                properties: listed.properties,
                information: self.information.clone(),
                written: String::new(),
                place: listed.place,
                listed: Some(row),
                lost: Vec::new(),
            });
        }
    }
}
