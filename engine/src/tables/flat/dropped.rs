//! The plan for a dropped file: its columns, held against those that its loader has saved.

use super::converting::{Field, Flat, Origin, Spread};
use super::framing::Frame;
use super::grid::Opened;
use super::headings::Headings;
use super::wide::{dated, name_financial_years};
use crate::definition::{Holds, LoadMode, OnBadCell, TableColumn, TableSettings};
use crate::names::heading_key;
use crate::notes::{NoteCode, Notes};
use crate::tables::cells::Reader;
use crate::tables::columns::{MOST_COLUMNS, fitted};
use crate::tables::plan::Pass;
use crate::tables::{ERROR_COLUMN, FilePlan, Job, LOAD_ID_COLUMN, Replaces, Source, Stop, Target};

/// A dropped file, read as far as its headings.
pub(super) struct Dropped {
    pub opened: Opened,
    pub headings: Headings,
    pub frame: Frame,
    /// The columns whose headings are dates, in a wide file.
    pub spread: Vec<usize>,
}

pub(super) fn check_width(columns: usize) -> Result<(), Stop> {
    let message = || format!("The file has more than the limit of {MOST_COLUMNS} columns.");
    (columns <= MOST_COLUMNS).ok_or_else(|| Stop::refused(NoteCode::UnreadableFile, message()))
}

impl Dropped {
    pub fn open(source: &dyn Source, settings: &TableSettings) -> Result<Self, Stop> {
        let opened = Opened::any(source, &settings.sheet)?;
        let mut headings = Headings::find(&opened, opened.grid(source)?, settings)?;
        let frame = Frame {
            above: headings.above,
            below: settings.footer_rows.unwrap_or_default().min(10_000) as usize,
            may_have_total: settings.footer_rows.is_none() && headings.texts.len() > 1,
            may_have_notes: headings.texts.len() > 1,
        };
        let has_dates = settings.columns.iter().any(|own| own.holds == Holds::Dates);
        let is_wide = settings
            .wide
            .or((!settings.columns.is_empty()).then_some(has_dates));
        let spread = if is_wide == Some(false) {
            Vec::new()
        } else {
            name_financial_years(&mut headings.texts);
            dated(&headings.texts, is_wide.is_some())
        };
        check_width(headings.texts.len() - spread.len())?;
        Ok(Self {
            opened,
            headings,
            frame,
            spread,
        })
    }

    pub fn plain_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.headings.texts.len()).filter(|at| self.spread.binary_search(at).is_err())
    }

    /// The position of each saved column, by its heading. Like headings count in their order.
    pub fn positions(&self, columns: &[TableColumn]) -> Vec<Option<usize>> {
        let mut free: Vec<_> = self
            .plain_columns()
            .map(|at| (at, heading_key(&self.headings.texts[at])))
            .collect();
        let find = |column: &TableColumn| {
            let key = (column.holds == Holds::Cells).then(|| heading_key(&column.heading))?;
            Some(free.remove(free.iter().position(|own| own.1 == key)?).0)
        };
        columns.iter().map(find).collect()
    }

    fn fields(&self, job: &Job<'_>, settings: &TableSettings) -> Result<Vec<Field>, Stop> {
        let zone = job.zone()?;
        let field = |((number, column), at): ((usize, &TableColumn), Option<usize>)| Field {
            saved: Some((number, column.clone())),
            name: fitted(&column.name.to_lowercase()),
            origin: match column.holds {
                Holds::Cells => at.map_or(Origin::Missing, Origin::Cell),
                Holds::Values => Origin::Value,
                Holds::Dates | Holds::Periods => Origin::Heading,
            },
            is_key: column.key && settings.mode == LoadMode::Update,
            reader: Reader {
                zone,
                ..Reader::of_column(column, settings)
            },
        };
        let columns = settings
            .columns
            .iter()
            .enumerate()
            .zip(self.positions(&settings.columns));
        let mut fields: Vec<_> = columns.filter(|own| !own.0.1.skip).map(field).collect();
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

pub(in crate::tables) fn plan_table(
    job: &Job<'_>,
    saved: &TableSettings,
) -> Result<FilePlan, Stop> {
    let file = Dropped::open(job.source, saved)?;
    let sheets = file.opened.sheets().0;
    let mut notes = Notes::new(sheets.clone());
    let takes_its_own = saved.columns.is_empty() || saved.mode == LoadMode::Recreate;
    let proposal = (takes_its_own || job.is_preview)
        .then(|| file.proposal(job.source, saved, &mut notes))
        .transpose()?;
    let settings = proposal
        .clone()
        .filter(|_| takes_its_own)
        .unwrap_or_else(|| saved.clone());
    file.compare(&settings, proposal.as_ref(), &mut notes);
    file.account(
        saved,
        job.stored_columns(&saved.table()).is_none(),
        &mut notes,
    );
    let fields = file.fields(job, &settings)?;
    let key = Field::key(&fields);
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
