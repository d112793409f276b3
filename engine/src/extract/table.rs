//! Reads one table: its two axes, and then the values where they cross.

use std::ops::Range;

use super::axis::{Axis, Guide, own_name};
use super::coverage::Area;
use super::crossing::Crossing;
use super::track::OtherField;
use super::value_cells::TextReader;
use super::value_columns::ValueColumn;
use super::{Extraction, Located};
use crate::address::{Place, narrow};
use crate::definition::Role;
use crate::names::{name_of, quoted, tidy};
use crate::notes::{Line, NoteCode};
use crate::numbers::Written;
use crate::sheet::{Cell, CellRef, Row, Sheet};

impl<'a> Extraction<'a> {
    pub(super) fn read_table(&mut self, located: &Located<'a>) {
        let information = self.information_for(located);
        let (columns, heading_guides) = self.value_columns(located);
        let mut area = area_of(located, &columns);
        if self.has_dates_and_values(located, &columns) {
            let mut slots = vec![None; located.sheet.width as usize];
            for (slot, own) in columns.iter().enumerate() {
                slots[own.column as usize] = Some(slot);
            }
            let rows = located
                .sheet
                .rows(located.rows.clone())
                .map(|row| row.within(&located.span));
            let (repeated, rows): (Vec<_>, Vec<_>) = (rows.filter(|row| !row.is_empty()))
                .partition(|row| repeats_heading(located, &columns, *row));
            area.repeated = repeated.iter().map(|row| row.number).collect();
            self.check_for_new_tables(located, &columns, &rows);
            let texts = TextReader::new(self.layout);
            let decimals = self.decimal_marks(located, &rows, &slots, &texts);
            let mut others = other_fields(located, &heading_guides);
            let down = self.row_axis(located, &rows, &repeated, &slots, &mut others);
            let across = self.column_axis(located, &columns, &heading_guides);
            let crossing = Crossing::new(located, (down, across), &columns, information);
            self.cross(crossing, &rows, &slots, (&texts, &decimals), &mut area);
            self.finish_tracks(located.sheet, &others);
        }
        self.extract.coverage.areas.push(area);
    }

    fn has_dates_and_values(&mut self, located: &Located<'_>, columns: &[ValueColumn<'_>]) -> bool {
        let region = located.region;
        let roles = region.columns.iter().map(|own| own.role);
        let mut roles = roles.chain(region.headings.iter().map(|own| own.role));
        let missing = if !roles.any(|role| matches!(role, Role::Date | Role::Year)) {
            "dates. Give a column or a heading row the role of the date or the year"
        } else if columns.is_empty() {
            "values. Give a column the role of the value"
        } else {
            return true;
        };
        let message = format!(
            "The table on {} has no {missing}.",
            quoted(&located.sheet.name)
        );
        self.extract.notes.say(
            NoteCode::NoLayout,
            located.sheet.place(located.top(), 0),
            message,
        );
        false
    }

    fn column_axis(
        &mut self,
        located: &Located<'a>,
        columns: &[ValueColumn<'a>],
        guides: &[Guide<'a>],
    ) -> Axis {
        let mut axis = Axis::new(columns.iter().map(|own| own.column).collect());
        let region = located.region;
        let title = title_above(located.sheet, located.top(), &located.span);
        let constants = [
            (&region.sheet_property, Some(located.sheet.name.as_str())),
            (&region.title_property, title),
        ];
        for (name, text) in constants {
            let cells = std::iter::repeat(text.map_or(Cell::Empty, Cell::Text));
            self.add_labels(&mut axis, name, cells);
        }
        self.read_dates(located, &mut axis, guides);
        self.read_labels(located, &mut axis, guides, Line::Heading);
        axis.split_by(
            columns.iter().map(|own| Cell::Text(own.field)),
            |labels, cell, _| {
                labels.field.push_str(&cell.text());
            },
        );
        self.check_carried_years(located, &axis, guides);
        axis
    }

    fn row_axis(
        &mut self,
        located: &Located<'a>,
        rows: &[Row<'a>],
        repeated: &[Row<'a>],
        slots: &[Option<usize>],
        others: &mut Vec<OtherField>,
    ) -> Axis {
        let mut axis = Axis::new(rows.iter().map(|row| row.number).collect());
        let columns = located
            .region
            .columns
            .iter()
            .zip(&located.columns)
            .enumerate();
        let guides = columns.filter_map(|(index, (column, at))| {
            let at = at.filter(|_| !matches!(column.role, Role::Value | Role::Unused))?;
            let cells = rows.iter().map(|row| row.cell(at)).collect();
            Some(Guide::new(Line::Column(index), column.meaning(), at, cells))
        });
        let guides = self.filled(located, guides.collect(), &axis.positions);
        others.extend(other_fields(located, &guides));
        let dated = self.read_dates(located, &mut axis, &guides);
        if !located.region.section_property.trim().is_empty() {
            let sections = sections(located, rows, repeated, slots, &dated);
            self.add_labels(
                &mut axis,
                &located.region.section_property,
                sections.into_iter(),
            );
        }
        let columns = located.region.columns.iter().zip(&located.columns);
        for (column, at) in columns.filter(|own| !own.0.parent_property.is_empty()) {
            let Some(at) = *at else {
                self.add_property_name(&name_of(&column.parent_property));
                continue;
            };
            let parents = self.parents(located.sheet, rows, at);
            self.add_labels(
                &mut axis,
                &column.parent_property,
                parents.iter().map(|own| Cell::Text(own.as_str())),
            );
        }
        self.read_labels(located, &mut axis, &guides, Line::Column);
        self.check_carried_years(located, &axis, &guides);
        axis
    }

    /// Adds a property that stands in no heading row or label column, unless it has no name.
    fn add_labels<'b>(
        &mut self,
        axis: &mut Axis,
        name: &str,
        cells: impl Iterator<Item = CellRef<'b>>,
    ) {
        let names = [name_of(name)];
        if !names[0].is_empty() {
            self.add_property_name(&names[0]);
            axis.split_by(cells, |labels, cell, _| {
                self.add_label(labels, &names, "", cell)
            });
        }
    }

    /// For each row, the labels that its own is indented under, outermost first.
    fn parents(&self, sheet: &Sheet, rows: &[Row<'_>], column: u32) -> Vec<String> {
        let mut open: Vec<(u32, String)> = Vec::new();
        let parents_of = |row: &Row<'_>| {
            if let Cell::Text(text) = row.cell(column) {
                let spaces = text.chars().take_while(|c| c.is_whitespace()).count();
                let depth = narrow(spaces) + 2 * self.workbook.indent(sheet, row.number, column);
                open.retain(|(own, _)| *own < depth);
                let label = self.labels.property(Cell::Text(text));
                open.push((
                    depth,
                    label.map(|own| tidy(&own.text())).unwrap_or_default(),
                ));
            }
            let outer = open.split_last().map_or(&[][..], |(_, outer)| outer);
            outer
                .iter()
                .map(|own| own.1.as_str())
                .collect::<Vec<_>>()
                .join(" / ")
        };
        rows.iter().map(parents_of).collect()
    }

    pub(super) fn leave_out(
        &mut self,
        code: NoteCode,
        subject: &str,
        place: Place,
        message: impl FnOnce() -> String,
    ) {
        self.extract.coverage.left_out.insert(place);
        self.extract.notes.add(code, subject, place, message);
    }
}

fn area_of(located: &Located<'_>, columns: &[ValueColumn<'_>]) -> Area {
    let headings = located.listed_headings();
    let mut area = Area {
        sheet: located.sheet.index,
        region: Some(located.index),
        headings: headings.map(|(_, own, row)| (row, own.role)).collect(),
        rows: located.rows.clone(),
        ..Area::default()
    };
    located
        .listed()
        .for_each(|(_, column, at)| area.set_role(at, column.role));
    for own in columns {
        area.set_role(own.column, Role::Value);
        own.flags
            .into_iter()
            .for_each(|flags| area.set_role(flags, Role::Field));
    }
    area
}

fn other_fields(located: &Located<'_>, guides: &[Guide<'_>]) -> Vec<OtherField> {
    let fields = guides
        .iter()
        .filter(|guide| guide.meaning.role == Role::Field);
    let field = |guide: &Guide<'_>| OtherField {
        name: own_name(located.region, guide.line),
        line: guide.line,
        at: guide.at,
    };
    fields.map(field).collect()
}

fn is_word(cell: CellRef<'_>) -> bool {
    matches!(cell, Cell::Text(text) if Written::read(text).is_none())
}

/// Whether a row says again what a heading row says, as at the top of a printed page.
fn repeats_heading(located: &Located<'_>, columns: &[ValueColumn<'_>], row: Row<'_>) -> bool {
    located.listed_headings().any(|(_, heading, at)| {
        let original = located.sheet.row(at);
        let same = |column| original.cell(column) == row.cell(column);
        let mut above = columns
            .iter()
            .map(|own| row.cell(own.column))
            .filter(|own| !own.is_empty());
        // Values may happen to equal a heading that is a number, but not with their labels too.
        columns.iter().all(|own| same(own.column))
            && above.clone().next().is_some()
            && (heading.role.is_date() && columns.len() > 1
                || above.all(is_word)
                || located.listed().all(|(_, _, column)| same(column)))
    })
}

/// A row's text, if the row is a title: words alone, and not a unit in brackets.
fn title_of<'a>(row: Row<'a>) -> Option<&'a str> {
    match row.cells().next()? {
        (_, Cell::Text(text)) if row.cells().all(|(_, cell)| is_word(cell)) => {
            Some(text).filter(|text| !text.trim_start().starts_with('('))
        }
        _ => None,
    }
}

/// The nearest title above a row.
pub(crate) fn title_above<'a>(sheet: &'a Sheet, row: u32, columns: &Range<u32>) -> Option<&'a str> {
    let rows = sheet.rows(row.saturating_sub(4)..row).rev();
    rows.map(|row| row.within(columns)).find_map(title_of)
}

/// For each row, the text of the last title: a row with no value and no date.
fn sections<'a>(
    located: &Located<'a>,
    rows: &[Row<'a>],
    repeated: &[Row<'a>],
    slots: &[Option<usize>],
    dated: &[bool],
) -> Vec<CellRef<'a>> {
    let corner = |row: Row<'a>| Some(row.cell(located.span.start)).filter(|cell| is_word(*cell));
    // Stacked tables may carry their titles in the corners of their heading rows.
    let corners: Vec<_> = located
        .heading_rows()
        .filter_map(|row| corner(located.sheet.row(row)))
        .collect();
    let titled = |row: &&Row<'a>| corner(**row).is_some_and(|own| !corners.contains(&own));
    let mut titled = repeated.iter().filter(titled).peekable();
    let title = title_above(located.sheet, located.top(), &located.span).filter(|_| {
        let has_own = rows.first().is_some_and(|row| title_of(*row).is_some());
        !has_own && (!repeated.is_empty() || dated.contains(&true))
    });
    let first = titled.peek().and(corners.first().copied());
    let mut section = first.or(title.map(Cell::Text)).unwrap_or(Cell::Empty);
    let section_of = |(row, dated): (&Row<'a>, &bool)| {
        while let Some(heading) = titled.next_if(|heading| heading.number < row.number) {
            section = corner(*heading).unwrap_or(section);
        }
        let values = row
            .cells()
            .filter(|(column, _)| slots[*column as usize].is_some());
        let is_title = !dated && (values.count() == 0 || row.len() == 1);
        section = title_of(*row)
            .filter(|_| is_title)
            .map_or(section, Cell::Text);
        section
    };
    rows.iter().zip(dated).map(section_of).collect()
}
