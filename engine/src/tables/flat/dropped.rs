//! The plan for a dropped file: its columns, held against those that its loader has saved.

use super::converting::{Field, Flat, Origin, Spread};
use super::grid::{Frame, Opened};
use super::headings::Headings;
use super::inferring::{Evidence, date_format, decimal_mark};
use crate::address::{Letters, Place, narrow};
use crate::definition::{Holds, LoadMode, OnBadCell, TableColumn, TableSettings};
use crate::names::{heading_key, quoted};
use crate::notes::{NoteCode, Notes};
use crate::read::Format;
use crate::sheet::Cell;
use crate::tables::cells::{Reader, Unfit};
use crate::tables::columns::{MOST_COLUMNS, fitted};
use crate::tables::dates::Dates;
use crate::tables::plan::Pass;
use crate::tables::{
    ERROR_COLUMN, FilePlan, Job, Kind, LOAD_ID_COLUMN, Replaces, Source, Stop, Target, sql_name,
};

/// A dropped file, read as far as its headings.
pub(super) struct Dropped {
    pub opened: Opened,
    pub headings: Headings,
    frame: Frame,
    /// The columns whose headings are dates, in a wide file.
    spread: Vec<usize>,
}

impl Dropped {
    pub fn open(source: &dyn Source, settings: &TableSettings) -> Result<Self, Stop> {
        let opened = Opened::any(source, &settings.sheet)?;
        let headings = Headings::find(&opened, opened.grid(source)?, settings)?;
        let frame = Frame {
            above: headings.above,
            below: settings.footer_rows.into(),
            may_have_notes: headings.texts.len() > 1,
        };
        let has_dates = settings.columns.iter().any(|own| own.holds == Holds::Dates);
        let is_wide = settings
            .wide
            .or((!settings.columns.is_empty()).then_some(has_dates));
        let spread = if is_wide == Some(false) {
            Vec::new()
        } else {
            dated(&headings.texts, is_wide.is_some())
        };
        if headings.texts.len() - spread.len() > MOST_COLUMNS {
            let message = format!("The file has more than the limit of {MOST_COLUMNS} columns.");
            return Err(Stop::refused(NoteCode::UnreadableFile, message));
        }
        Ok(Self {
            opened,
            headings,
            frame,
            spread,
        })
    }

    fn plain_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.texts.len()).filter(|at| self.spread.binary_search(at).is_err())
    }

    /// The position of each saved column, by its heading. Like headings count in their order.
    fn positions(&self, columns: &[TableColumn]) -> Vec<Option<usize>> {
        let mut free: Vec<_> = self
            .plain_columns()
            .map(|at| (at, heading_key(&self.headings.texts[at])))
            .collect();
        let find = |column: &TableColumn| {
            let key =
                Some(heading_key(&column.heading)).filter(|_| column.holds == Holds::Cells)?;
            Some(free.remove(free.iter().position(|own| own.1 == key)?).0)
        };
        columns.iter().map(find).collect()
    }

    /// Reads the whole file. The last two are for a wide file's values and its dates.
    fn survey(&self, source: &dyn Source, settings: &TableSettings) -> Result<Vec<Evidence>, Stop> {
        let width = self.headings.texts.len();
        let mut owners = vec![width; width];
        self.plain_columns().for_each(|at| owners[at] = at);
        let mut columns = vec![Evidence::default(); width + 2];
        let mut grid = self.opened.grid(source)?.within(self.frame)?;
        while let Some(row) = grid.next()? {
            // The cells of a ragged row may stand under the wrong headings.
            if !super::converting::is_ragged(row, width, width) {
                for (at, owner) in owners.iter().enumerate() {
                    columns[*owner].take(row.cell(at), &settings.empty);
                }
            }
        }
        for at in &self.spread {
            let text = &self.headings.texts[*at];
            if Dates::default()
                .read(Cell::Text(text))
                .map_or_else(|own| own == Unfit::OpenOrder, |own| !own.is_period)
            {
                columns[width + 1].take(Cell::Text(text), &[]);
            }
        }
        Ok(columns)
    }

    /// The settings with the file's own columns. Those that it still has keep what was said of them.
    pub fn proposal(
        &self,
        source: &dyn Source,
        saved: &TableSettings,
    ) -> Result<TableSettings, Stop> {
        let (found, texts) = (self.survey(source, saved)?, &self.headings.texts);
        let points_are_usual = !matches!(self.opened.format(), Format::Delimited { separator, .. } if separator != b',');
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

    /// What a wide file's dated columns turn into.
    fn wide_columns(&self, settings: &TableSettings) -> Vec<(Holds, &'static str)> {
        let mut dates = Dates::new(settings.dates, settings.year_starts.or(Some(1)), &[]);
        let read = |at: &usize| {
            Some(
                dates
                    .read(Cell::Text(&self.headings.texts[*at]))
                    .ok()?
                    .local,
            )
        };
        let mut starts: Vec<_> = self.spread.iter().filter_map(read).collect();
        starts.sort_unstable();
        let count = if starts.windows(2).any(|own| own[0] == own[1]) {
            3
        } else {
            2
        };
        let all = [
            (Holds::Dates, "date"),
            (Holds::Values, "value"),
            (Holds::Periods, "period"),
        ];
        all[..if self.spread.is_empty() { 0 } else { count }].to_vec()
    }

    /// Says how the file's columns differ from the saved ones.
    fn compare(
        &self,
        settings: &TableSettings,
        proposal: Option<&TableSettings>,
        notes: &mut Notes,
    ) {
        let (positions, sheet) = (self.positions(&settings.columns), self.opened.sheets().1);
        let place =
            |at: usize| Place::new(sheet, self.headings.row.unwrap_or_default(), narrow(at));
        let mut say = |place, message| _ = notes.say(NoteCode::ColumnsChanged, place, message);
        for at in self
            .plain_columns()
            .filter(|at| !positions.contains(&Some(*at)))
        {
            if !self.headings.texts[at].is_empty() {
                let heading = quoted(&self.headings.texts[at]);
                say(
                    place(at),
                    format!(
                        "The file has a new column, {heading}, which is not loaded until it is added to the loader."
                    ),
                );
            }
        }
        let wide = self.wide_columns(settings);
        if wide.len()
            > settings
                .columns
                .iter()
                .filter(|own| own.holds != Holds::Cells)
                .count()
        {
            say(Place::NONE, "The file's dated headings need a column that the loader lacks. Take the file's columns.".to_owned());
        }
        for (column, at) in settings
            .columns
            .iter()
            .zip(positions)
            .filter(|own| !own.0.skip)
        {
            let found =
                proposal.and_then(|own| own.columns.iter().find(|own| own.name == column.name));
            let title = quoted(column.title());
            match (at, found) {
                (None, _) if column.holds == Holds::Cells || wide.is_empty() => {
                    say(
                        Place::NONE,
                        format!(
                            "The file lacks the column {title}, so {} is empty in its rows.",
                            column.name
                        ),
                    );
                }
                (_, Some(found)) if found.kind != column.kind => {
                    let [was, is] = [column, found].map(TableColumn::column_type);
                    say(
                        at.map_or(Place::NONE, place),
                        format!(
                            "The column {title} is saved as {was}, and in this file it is {is}."
                        ),
                    );
                }
                _ => {}
            }
        }
    }

    fn fields(&self, job: &Job<'_>, settings: &TableSettings) -> Result<Vec<Field>, Stop> {
        let reader = Reader {
            dates: Dates::new(settings.dates, settings.year_starts, &[]),
            zone: job.zone()?,
            empty: settings.empty.clone(),
            trims: true,
            ..Reader::default()
        };
        let field = |(column, at): (&TableColumn, Option<usize>)| Field {
            name: fitted(&column.name.to_lowercase()),
            origin: match column.holds {
                Holds::Cells => at.map_or(Origin::Missing, Origin::Cell),
                Holds::Values => Origin::Value,
                Holds::Dates | Holds::Periods => Origin::Heading,
            },
            is_key: column.key && settings.mode == LoadMode::Update,
            reader: Reader {
                kind: column.column_type(),
                decimal: column.decimal.or(settings.decimal),
                sign: column.sign,
                ..reader.clone()
            },
        };
        let columns = settings
            .columns
            .iter()
            .zip(self.positions(&settings.columns));
        let mut fields: Vec<_> = columns.filter(|own| !own.0.skip).map(field).collect();
        fields.push(Field::text(
            LOAD_ID_COLUMN,
            Origin::Fixed(job.load_id.to_owned()),
        ));
        fields.extend(
            (settings.on_bad_cell == OnBadCell::Flag)
                .then(|| Field::text(ERROR_COLUMN, Origin::Errors)),
        );
        Ok(fields)
    }
}

/// The positions of the headings that are dates. One year alone makes no wide file.
fn dated(headings: &[String], is_wide: bool) -> Vec<usize> {
    let is_year = |text: &str| {
        text.parse()
            .is_ok_and(|year: u16| (1900..=2100).contains(&year))
    };
    let mut dates = Dates::default();
    let mut is_date = |text: &str| match text.bytes().all(|own| own.is_ascii_digit() || own == b'.')
        && text.matches('.').count() < 2
    {
        true => is_year(text),
        false => dates
            .read(Cell::Text(text))
            .err()
            .is_none_or(Unfit::is_question),
    };
    let found: Vec<_> = (0..headings.len())
        .filter(|at| is_date(&headings[*at]))
        .collect();
    match found[..] {
        [only] if !is_wide && is_year(&headings[only]) => Vec::new(),
        _ => found,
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
        let still_fits = found.is_none_or(|own| own.fits(known.kind, typed.kind));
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

/// A table is recreated in its file's types, but for those that someone has just chosen, and unless
/// the loader expects cells that do not fit.
fn with_chosen_types(
    mut found: TableSettings,
    saved: &TableSettings,
    job: &Job<'_>,
) -> TableSettings {
    let stored = job.stored_columns(&saved.table()).unwrap_or_default();
    let is_chosen = |own: &&TableColumn| {
        let is_as_stored = stored
            .iter()
            .any(|old| old.name == own.name && old.kind == own.column_type());
        saved.on_bad_cell != OnBadCell::Refuse || !is_as_stored
    };
    for column in &mut found.columns {
        if let Some(chosen) = saved
            .columns
            .iter()
            .filter(is_chosen)
            .find(|own| own.name == column.name)
        {
            column.clone_from(chosen);
        }
    }
    found
}

pub(in crate::tables) fn plan_table(
    job: &Job<'_>,
    saved: &TableSettings,
) -> Result<FilePlan, Stop> {
    let file = Dropped::open(job.source, saved)?;
    let takes_its_own = saved.columns.is_empty() || saved.mode == LoadMode::Recreate;
    let proposal = (takes_its_own || job.is_preview)
        .then(|| file.proposal(job.source, saved))
        .transpose()?;
    let settings = proposal
        .clone()
        .filter(|_| takes_its_own)
        .map_or_else(|| saved.clone(), |own| with_chosen_types(own, saved, job));
    let (sheets, sheet) = file.opened.sheets();
    let mut notes = Notes::new(sheets.clone());
    file.compare(&settings, proposal.as_ref(), &mut notes);
    for row in &file.headings.titles {
        let message = || "Rows above the headings are not loaded.".to_owned();
        notes.add(
            NoteCode::RowsAround,
            "",
            Place::new(sheet, *row, 0),
            message,
        );
    }
    let is_number = |at: usize| crate::numbers::is_plain(&file.headings.texts[at]);
    if let Some(at) = file
        .plain_columns()
        .find(|at| is_number(*at))
        .filter(|_| saved.heading_row.is_none())
    {
        let message = "A heading is a number. If the file has no headings, set the heading row to 0, or its first row is not loaded.";
        notes.say(
            NoteCode::NoHeadings,
            Place::new(sheet, file.headings.row.unwrap_or_default(), narrow(at)),
            message.to_owned(),
        );
    }
    let fields = file.fields(job, &settings)?;
    let key: Vec<_> = fields
        .iter()
        .filter(|own| own.is_key)
        .map(|own| own.name.clone())
        .collect();
    let replaces = match settings.mode {
        LoadMode::Overwrite => Replaces::Those(LOAD_ID_COLUMN.to_owned(), job.load_id.to_owned()),
        LoadMode::Append => Replaces::Nothing,
        LoadMode::Update => Replaces::Keyed {
            columns: key.clone(),
            of: 0,
        },
        LoadMode::Recreate => Replaces::All,
    };
    let target = Target {
        key,
        ..Target::new(
            settings.table(),
            fields.iter().map(Field::column).collect(),
            replaces,
        )
    };
    let positions = file.positions(&settings.columns);
    let unnamed = file
        .plain_columns()
        .filter(|at| file.headings.texts[*at].is_empty() && !positions.contains(&Some(*at)));
    let flat = Flat {
        unnamed: unnamed.collect(),
        spread: Spread::new(&file.spread, &fields),
        frame: file.frame,
        headings: file.headings.texts,
        fields,
        on_bad_cell: settings.on_bad_cell,
        is_defined: false,
        opened: file.opened,
    };
    Ok(FilePlan {
        notes: notes.iter().cloned().collect(),
        settings: Some(settings),
        proposal,
        sheets,
        ..FilePlan::of(
            vec![target],
            flat.opened.format().describe(),
            Pass::Flat(flat.into()),
        )
    })
}
