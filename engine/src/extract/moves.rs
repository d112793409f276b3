//! Says how a table differs from its saved layout: what has moved, and what has vanished.

use super::axis::line_names;
use super::{Extraction, Located};
use crate::address::Letters;
use crate::definition::{Column, Role};
use crate::names::{name_of, quoted};
use crate::notes::{Line, NoteCode};

/// How many moves one message lists.
const LISTED_MOVES: usize = 4;

/// A line that has a saved position, with where it stood and where it stands.
struct Move {
    title: String,
    from: u32,
    to: u32,
}

impl Extraction<'_> {
    /// `all` are the regions that were found in the file.
    pub(super) fn note_moves(&mut self, located: &Located<'_>, all: &[Located<'_>]) {
        let (region, sheet) = (located.region, located.sheet);
        // The positions are those of one sheet, and say nothing of its like.
        if region.every_sheet && self.workbook.find(&region.sheet) != Some(sheet.index) {
            return;
        }
        let mut neighbours = all.iter().filter(|own| own.sheet.index == sheet.index);
        let is_below = neighbours.clone().any(|own| own.top() < located.top());
        let is_beside = neighbours.any(|own| own.is_left_of(located));
        let messages = [
            moved_rows(located, is_below),
            moved_columns(located, is_beside),
        ];
        let place = sheet.place(located.top(), located.span.start);
        for message in messages.into_iter().flatten().chain(replaced_rows(located)) {
            (self.extract.notes).say(NoteCode::LayoutMoved, place, message);
        }
    }

    /// Warns of each line that has vanished. Returns the properties that they filled.
    pub(super) fn note_lost(&mut self, located: &Located<'_>) -> Vec<String> {
        let (region, mut lost) = (located.region, Vec::new());
        let place = located.sheet.place(located.top(), located.span.start);
        for line in located.lost() {
            let mut names = line_names(region, line);
            let title = match line {
                Line::Heading(_) => format!("The heading row for {}", names.join(", ")),
                Line::Column(at) => {
                    let parent = name_of(&region.columns[at].parent_property);
                    names.extend(Some(parent).filter(|own| !own.is_empty()));
                    format!("The column {}", column_title(&region.columns[at]))
                }
            };
            let (code, outcome) = if self.joins_without(located, &names) {
                let kept = format!("Stored records keep their {}.", names.join(" and "));
                (NoteCode::LayoutMoved, kept)
            } else {
                let why = "Without it, the values cannot be joined to the records sheet.";
                (NoteCode::MissingHeadings, why.to_owned())
            };
            (self.extract.notes).say(code, place, format!("{title} is gone. {outcome}"));
            lost.extend(names);
        }
        lost
    }

    /// Whether the label that joins the records sheet, if there is one, is surely still there.
    fn joins_without(&self, located: &Located<'_>, lost: &[String]) -> bool {
        self.layout.records.as_ref().is_none_or(|lookup| {
            let (key, region) = (name_of(&lookup.key), located.region);
            let mut lines = region.label_lines().into_iter();
            !lost.contains(&key) && lines.any(|line| line_names(region, line).contains(&key))
        })
    }
}

/// A table that `follows` another is pushed along as that one grows, which is no news.
fn moved_rows(located: &Located<'_>, follows: bool) -> Option<String> {
    let saved = located.listed_headings().filter(|own| own.1.row > 0);
    let moves = saved.map(|(_, heading, row)| Move {
        title: match heading.role {
            role if role.is_named() => heading.meaning().name.to_owned(),
            Role::Unused => "the column headings".to_owned(),
            role => format!("the {}", role.title().to_lowercase()),
        },
        from: heading.row,
        to: row + 1,
    });
    let moves: Vec<_> = moves.collect();
    match as_one(&moves) {
        Some(_) if follows => None,
        Some(Move { from, to, .. }) => {
            (from != to).then(|| format!("The headings moved from row {from} to row {to}."))
        }
        None => listed("Heading rows", &moves, |row| format!("row {row}")),
    }
}

fn moved_columns(located: &Located<'_>, follows: bool) -> Option<String> {
    let used = located.listed().filter(|own| own.1.role != Role::Unused);
    let moves = used.filter_map(|(_, column, to)| {
        let (title, from) = (column_title(column), column.column?.0);
        Some(Move { title, from, to })
    });
    let moves: Vec<_> = moves.collect();
    if follows && as_one(&moves).is_some() {
        return None;
    }
    listed("Columns", &moves, |at| Letters(at).to_string())
}

/// The first of some lines, if they have all gone the same way.
fn as_one(moves: &[Move]) -> Option<&Move> {
    let distance = |own: &Move| i64::from(own.to) - i64::from(own.from);
    let first = moves.first()?;
    (moves.iter().all(|own| distance(own) == distance(first))).then_some(first)
}

fn listed(what: &str, moves: &[Move], position: impl Fn(u32) -> String) -> Option<String> {
    let said = |own: &Move| {
        let (from, to) = (position(own.from), position(own.to));
        format!("{} from {from} to {to}", own.title)
    };
    let moved = moves.iter().filter(|own| own.from != own.to);
    let mut parts: Vec<_> = moved.map(said).collect();
    if parts.len() > LISTED_MOVES {
        let more = parts.split_off(LISTED_MOVES).len();
        parts.push(format!("and {more} more"));
    }
    (!parts.is_empty()).then(|| format!("{what} moved: {}.", parts.join(", ")))
}

fn column_title(column: &Column) -> String {
    match column.role {
        _ if !column.heading.is_empty() => column.title(),
        role if role.is_named() => format!("for {}", column.meaning().name),
        role => format!("for the {}", role.title().to_lowercase()),
    }
}

/// The rows that give a property by their position alone, since none of their texts is left.
fn replaced_rows(located: &Located<'_>) -> Vec<String> {
    let properties = located
        .listed_headings()
        .filter(|own| own.1.role == Role::Property);
    let replaced = properties.filter_map(|(_, heading, row)| {
        let (first, name) = (heading.holds.first()?, heading.meaning().name);
        let columns = located.region.columns.iter().map(|own| &own.heading);
        let mut texts = heading.holds.iter().chain(columns);
        (!texts.any(|text| located.row_holds(row, text))).then(|| {
            format!(
                "Row {} is read as {name}, although it has none of the old texts, such as {}.",
                row + 1,
                quoted(first)
            )
        })
    });
    replaced.collect()
}
