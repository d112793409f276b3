//! What the label columns say of each row, or the heading rows of each column. One code serves
//! both, which is why dates can run either way.

use std::ops::Range;

use foldhash::HashMap;

use super::{Extraction, Located};
use crate::address::{Place, narrow};
use crate::dates::Parts;
use crate::definition::{Meaning, Region, Role};
use crate::names::{free_name, name_of};
use crate::notes::Line;
use crate::sheet::{Cell, CellRef, Sheet};
use crate::value::{Properties, Value};

/// A heading row or label column, with its cell for each entry of the axis.
pub(super) struct Guide<'a> {
    pub line: Line,
    pub meaning: Meaning<'a>,
    /// Its row or column.
    pub at: u32,
    pub cells: Vec<CellRef<'a>>,
    /// Which cells were filled from an earlier one. Empty if none was.
    pub carried: Vec<bool>,
}

impl<'a> Guide<'a> {
    pub fn new(line: Line, meaning: Meaning<'a>, at: u32, cells: Vec<CellRef<'a>>) -> Self {
        let carried = Vec::new();
        Self {
            line,
            meaning,
            at,
            cells,
            carried,
        }
    }

    pub fn place(&self, sheet: &Sheet, position: u32) -> Place {
        match self.line {
            Line::Heading(_) => sheet.place(self.at, position),
            Line::Column(_) => sheet.place(position, self.at),
        }
    }

    fn position_of(&self, place: Place) -> u32 {
        match self.line {
            Line::Heading(_) => place.column(),
            Line::Column(_) => place.row(),
        }
    }

    pub fn is_carried(&self, entry: usize) -> bool {
        self.carried.get(entry) == Some(&true)
    }

    pub fn keep(&mut self, entries: &[usize]) {
        self.cells = entries.iter().map(|entry| self.cells[*entry]).collect();
        self.carried = entries
            .iter()
            .map(|entry| self.is_carried(*entry))
            .collect();
    }
}

/// The labels that some rows, or some columns, share.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    pub properties: Properties,
    /// The texts that name the field of their values.
    pub field: String,
    pub written: String,
    pub place: Place,
}

impl Labels {
    /// Adds a property. A second text for one name is a further word of it.
    pub fn add(&mut self, name: &str, value: Value) {
        match self.properties.get_mut(name) {
            Some(first) => *first = Value::Text(format!("{} {}", first.text(), value.text())),
            None => _ = self.properties.insert(name.to_owned(), value),
        }
    }
}

pub(super) struct Axis {
    /// The row or column of each entry.
    pub positions: Vec<u32>,
    /// Each entry's position in `labels`.
    pub keys: Vec<u32>,
    pub labels: Vec<Labels>,
    /// What each entry says of the date. `None` where it should and does not.
    pub dates: Vec<Option<Parts>>,
    pub has_dates: bool,
}

impl Axis {
    pub fn new(positions: Vec<u32>) -> Self {
        Self {
            keys: vec![0; positions.len()],
            labels: vec![Labels::default()],
            dates: vec![Some(Parts::default()); positions.len()],
            has_dates: false,
            positions,
        }
    }

    /// Tells the entries apart further, by one cell for each. `add` is called once for each new
    /// combination, with the entry where it first stands.
    pub fn split_by<'a>(
        &mut self,
        cells: impl Iterator<Item = CellRef<'a>>,
        mut add: impl FnMut(&mut Labels, CellRef<'a>, usize),
    ) {
        let mut labels = Vec::new();
        let mut seen = HashMap::default();
        // Most columns follow from those before them, and then this answers without hashing.
        let mut last: Vec<Option<(CellRef<'a>, u32)>> = vec![None; self.labels.len()];
        for (entry, (key, cell)) in self.keys.iter_mut().zip(cells).enumerate() {
            let old = *key as usize;
            *key = match last[old] {
                Some((own, key)) if own == cell => key,
                _ => *seen.entry((old, cell.identity())).or_insert_with(|| {
                    let mut own = self.labels[old].clone();
                    add(&mut own, cell, entry);
                    labels.push(own);
                    narrow(labels.len() - 1)
                }),
            };
            last[old] = Some((cell, *key));
        }
        self.labels = labels;
    }
}

impl<'a> Extraction<'a> {
    /// Puts guides in the order of the sheet, and fills the empty cells of those that ask for it.
    pub(super) fn filled(
        &self,
        located: &Located<'_>,
        mut guides: Vec<Guide<'a>>,
        positions: &[u32],
    ) -> Vec<Guide<'a>> {
        guides.sort_by_key(|guide| guide.at);
        // A text does not run on into the next group of an outer line.
        let mut starts = vec![false; positions.len()];
        for guide in guides.iter_mut().filter(|guide| guide.meaning.fill) {
            let has_gaps = guide.cells.iter().any(Cell::is_empty);
            let merges = if has_gaps {
                self.merges_along(located.sheet, guide)
            } else {
                HashMap::default()
            };
            let mut source: Option<(CellRef<'a>, u32)> = None;
            guide.carried = vec![false; positions.len()];
            for (entry, position) in positions.iter().enumerate() {
                let cell = guide.cells[entry];
                if !cell.is_empty() {
                    starts[entry] |= source.is_none_or(|(own, _)| own != cell);
                    source = Some((cell, merges.get(position).copied().unwrap_or(u32::MAX)));
                    continue;
                }
                source =
                    source.filter(|(_, end)| position < end && (!starts[entry] || *end < u32::MAX));
                if let Some((cell, _)) = source {
                    (guide.cells[entry], guide.carried[entry]) = (cell, true);
                }
            }
        }
        guides
    }

    /// Where each merged cell of a guide ends, by where it starts.
    fn merges_along(&self, sheet: &Sheet, guide: &Guide<'_>) -> HashMap<u32, u32> {
        let along = |merge: &crate::sheet::Merge| {
            let (across, along): (&Range<u32>, _) = match guide.line {
                Line::Heading(_) => (&merge.rows, &merge.columns),
                Line::Column(_) => (&merge.columns, &merge.rows),
            };
            // A label merged only across the table is a title for the rows below it.
            let is_title = matches!(guide.line, Line::Column(_)) && along.len() == 1;
            (across.start == guide.at && !is_title).then_some((along.start, along.end))
        };
        self.workbook
            .merges(sheet)
            .iter()
            .filter_map(along)
            .collect()
    }

    /// Reads the guides that give properties and field names. `kind` makes a line of this axis.
    pub(super) fn read_labels(
        &mut self,
        located: &Located<'_>,
        axis: &mut Axis,
        guides: &[Guide<'a>],
        kind: fn(usize) -> Line,
    ) {
        let mut lines = located.region.label_lines();
        lines.retain(|line @ (Line::Heading(at) | Line::Column(at))| *line == kind(*at));
        // Templates may still use a property whose line has vanished.
        for name in lines
            .iter()
            .flat_map(|own| line_names(located.region, *own))
        {
            self.add_property_name(&name);
        }
        let mut guides: Vec<_> = guides.iter().collect();
        guides.sort_by_key(|guide| lines.iter().position(|line| *line == guide.line));
        let positions = axis.positions.clone();
        for guide in guides {
            let names = match guide.meaning.role {
                Role::Property => line_names(located.region, guide.line),
                Role::FieldName => Vec::new(),
                _ => continue,
            };
            axis.split_by(guide.cells.iter().copied(), |labels, cell, entry| {
                // Notes point at the label that first sets these entries apart from earlier ones.
                let place = guide.place(located.sheet, positions[entry]);
                if labels.place == Place::NONE
                    || guide.position_of(labels.place) != positions[entry]
                {
                    labels.place = place;
                }
                if names.is_empty() {
                    let word = self.labels.property(cell);
                    labels
                        .field
                        .extend(word.map(|word| format!("{} ", word.text())));
                } else {
                    self.add_label(labels, &names, guide.meaning.split, cell);
                }
            });
        }
    }

    pub(super) fn add_label(
        &self,
        labels: &mut Labels,
        names: &[String],
        split: &str,
        cell: CellRef<'_>,
    ) {
        labels.written.extend([&*cell.text(), "\n"]);
        let parts: Vec<_> = match cell {
            Cell::Text(text) if names.len() > 1 => {
                text.splitn(names.len(), split).map(Cell::Text).collect()
            }
            other => vec![other],
        };
        for (name, part) in names.iter().zip(parts) {
            let value = self
                .labels
                .property(part)
                .filter(|value| !value.text().is_empty());
            value.into_iter().for_each(|value| labels.add(name, value));
        }
    }

    pub(super) fn add_property_name(&mut self, name: &str) {
        let vocabulary = &mut self.extract.vocabulary;
        vocabulary.properties.insert(name.to_owned());
        vocabulary.labels.insert(name.to_owned());
    }
}

/// The properties that a line fills.
pub(super) fn line_names(region: &Region, line: Line) -> Vec<String> {
    match line {
        Line::Column(at) if !region.columns[at].split.is_empty() => {
            let meaning = region.columns[at].meaning();
            meaning.name.split(meaning.split).map(name_of).collect()
        }
        _ => vec![own_name(region, line)],
    }
}

/// A line's name. Columns that are named by their headings never share one.
pub(super) fn own_name(region: &Region, line: Line) -> String {
    let index = match line {
        Line::Heading(at) => return name_of(region.headings[at].meaning().name),
        Line::Column(at) => at,
    };
    let mut names: Vec<String> = Vec::new();
    for column in region.columns[..=index]
        .iter()
        .filter(|own| own.role.is_named())
    {
        let is_taken = |name: &str| column.name.is_empty() && names.iter().any(|own| own == name);
        names.push(free_name(column.meaning().name, is_taken));
    }
    names.pop().unwrap_or_default()
}
