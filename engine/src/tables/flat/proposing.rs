//! The columns that a dropped file has by itself, from all its rows.

use super::dropped::Dropped;
use super::inferring::{Evidence, date_format, decimal_mark};
use crate::address::{Letters, Place, narrow};
use crate::definition::{Holds, LoadMode, TableColumn, TableSettings};
use crate::names::quoted;
use crate::notes::{NoteCode, Notes};
use crate::read::Format;
use crate::sheet::Cell;
use crate::tables::cells::{Reader, Unfit};
use crate::tables::dates::Dates;
use crate::tables::{Kind, LOAD_ID_COLUMN, Source, Stop, sql_name};

impl Dropped {
    /// Reads the whole file. The last two are for a wide file's values and its dates.
    fn survey(&self, source: &dyn Source, settings: &TableSettings) -> Result<Vec<Evidence>, Stop> {
        let width = self.headings.texts.len();
        let mut owners = vec![width; width];
        self.plain_columns().for_each(|at| owners[at] = at);
        let mut columns = vec![Evidence::default(); width + 2];
        if settings.mode == LoadMode::Recreate {
            for (column, at) in settings
                .columns
                .iter()
                .zip(self.positions(&settings.columns))
            {
                if let Some(at) = at.or((column.holds == Holds::Values).then_some(width)) {
                    columns[at].try_with(Reader::of_column(column, settings));
                }
            }
        }
        let mut data = self.opened.data(source, self.frame)?;
        while let Some(row) = data.next()? {
            // The cells of a ragged row may stand under the wrong headings.
            if !super::converting::is_ragged(row, width, width) {
                for (at, owner) in owners.iter().enumerate() {
                    let cell = row.cell(at);
                    columns[*owner].take(cell, &settings.empty);
                    columns[*owner].note_stray(cell, row.line());
                }
            }
        }
        for at in &self.spread {
            let text = &self.headings.texts[*at];
            if Dates::default()
                .read(Cell::Text(text))
                .map_or_else(|own| own == Unfit::OpenOrder, |own| !own.is_period())
            {
                columns[width + 1].take(Cell::Text(text), &[]);
            }
        }
        Ok(columns)
    }

    /// The settings with the file's own columns. Those that it still has keep what was said of
    /// them.
    pub fn proposal(
        &self,
        source: &dyn Source,
        saved: &TableSettings,
        notes: &mut Notes,
    ) -> Result<TableSettings, Stop> {
        let (found, texts) = (self.survey(source, saved)?, &self.headings.texts);
        let points_are_usual = match self.opened.format() {
            Format::Delimited { separator, .. } => separator == b',',
            _ => true,
        };
        let is_financial =
            |at: &usize| Dates::default().read(Cell::Text(&texts[*at])) == Err(Unfit::OpenYear);
        let (sheets, sheet) = self.opened.sheets();
        let mut settings = TableSettings {
            sheet: if sheets.len() > 1 {
                sheets[sheet].clone()
            } else {
                saved.sheet.clone()
            },
            decimal: saved
                .decimal
                .or_else(|| decimal_mark(&found, points_are_usual)),
            dates: saved
                .dates
                .or_else(|| date_format(&found, self.spread.iter().any(is_financial))),
            wide: Some(!self.spread.is_empty()),
            columns: Vec::new(),
            ..saved.clone()
        };
        let positions = self.positions(&saved.columns);
        let mut fresh = Vec::new();
        for at in self.plain_columns().filter(|at| {
            !texts[*at].is_empty() || found[*at].filled > 0 || positions.contains(&Some(*at))
        }) {
            let known = positions
                .iter()
                .position(|own| *own == Some(at))
                .map(|own| &saved.columns[own]);
            let name = if texts[at].is_empty() {
                format!("column {}", Letters(narrow(at)))
            } else {
                texts[at].clone()
            };
            if let Some((line, text)) = found[at].stray()
                && known.is_none_or(|own| own.kind == Kind::Text)
            {
                let message = format!(
                    "The column {} has numbers, but is text because of {} in line {line}.",
                    quoted(&name),
                    quoted(text)
                );
                notes.say(NoteCode::TextAmongNumbers, Place::NONE, message);
            }
            let blank = TableColumn {
                heading: texts[at].clone(),
                name,
                ..TableColumn::default()
            };
            fresh.push((blank, known, Some(&found[at])));
        }
        for (holds, name) in self.wide_columns(&settings) {
            let has_clock = !matches!(found[texts.len() + 1].kind(None), Kind::Date | Kind::Text);
            let kind = match holds {
                Holds::Dates if has_clock => Kind::Timestamp,
                Holds::Dates => Kind::Date,
                _ => Kind::Text,
            };
            let blank = TableColumn {
                holds,
                kind,
                name: name.to_owned(),
                ..TableColumn::default()
            };
            let known = saved.columns.iter().find(|own| own.holds == holds);
            fresh.push((
                blank,
                known,
                (holds == Holds::Values).then_some(&found[texts.len()]),
            ));
        }
        settings.columns = named(fresh, &settings);
        Ok(settings)
    }
}

/// Types and names each column of a file, given any saved one like it and what its cells show.
fn named(
    fresh: Vec<(TableColumn, Option<&TableColumn>, Option<&Evidence>)>,
    settings: &TableSettings,
) -> Vec<TableColumn> {
    let mut taken: Vec<_> = fresh
        .iter()
        .filter_map(|own| Some(own.1?.name.clone()))
        .collect();
    taken.push(LOAD_ID_COLUMN.to_owned());
    let wide: Vec<_> = fresh
        .iter()
        .filter(|own| own.0.holds != Holds::Cells)
        .map(|own| own.0.name.clone())
        .collect();
    let column = |(blank, known, found): (TableColumn, Option<&TableColumn>, Option<&Evidence>)| {
        let typed = found.map_or(blank.clone(), |own| {
            own.typed(blank.clone(), settings.decimal)
        });
        let Some(known) = known else {
            let is_kept =
                |name: &str| blank.holds == Holds::Cells && wide.iter().any(|own| own == name);
            let name = sql_name(&blank.name, |name| {
                is_kept(name) || taken.iter().any(|own| own == name)
            });
            taken.push(name.clone());
            return TableColumn { name, ..typed };
        };
        let still_fits = found.is_none_or(|own| own.fits(known, typed.kind));
        match still_fits {
            true => known.clone(),
            false => TableColumn {
                name: known.name.clone(),
                key: known.key,
                skip: known.skip,
                ..typed
            },
        }
    };
    fresh.into_iter().map(column).collect()
}
