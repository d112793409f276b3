//! Which tables a file fills, in what shape, and which of their rows it takes the place of.

use super::flat::Flat;
use super::nested::Nested;
use super::{
    ERROR_COLUMN, Kind, Sink, Source, Stop, StoredColumn, StoredTable, TableName, input_for,
};
use crate::dates::Zone;
use crate::definition::{
    DEFAULT_ZONE, Definition, Input, InputFormat, Makes, TableSettings, or_default,
};
use crate::notes::{Note, NoteCode};

/// A file, and all that its plan depends on.
pub struct Job<'a> {
    pub source: &'a dyn Source,
    pub file_name: &'a str,
    pub definition: &'a Definition,
    /// The tables that the loader has made.
    pub stored: &'a [StoredTable],
    pub load_id: &'a str,
    /// Generated keys count on from this.
    pub first_key: i64,
    /// Whether to work out a file's own columns even where saved ones will be used.
    pub is_preview: bool,
}

/// The stored rows that a file takes the place of.
#[derive(Clone, Debug, PartialEq)]
pub enum Replaces {
    Nothing,
    All,
    /// Those that have this text in this column.
    Those(String, String),
    /// Those that agree in these columns with a row that the file makes for the target `of`.
    Keyed {
        columns: Vec<String>,
        of: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: TableName,
    /// The columns that the file fills, in the order of a row's values.
    pub columns: Vec<StoredColumn>,
    /// All the columns that the table has afterwards.
    pub shape: Vec<StoredColumn>,
    /// Whether it is dropped and made again.
    pub is_remade: bool,
    pub replaces: Replaces,
    /// The columns in which no two rows of the file may agree.
    pub key: Vec<String>,
}

impl Target {
    pub(super) fn new(name: TableName, columns: Vec<StoredColumn>, replaces: Replaces) -> Self {
        Self {
            name,
            shape: columns.clone(),
            columns,
            is_remade: false,
            replaces,
            key: Vec::new(),
        }
    }

    /// Keeps the stored table where the file's columns only add to it, or widen it.
    fn fit(&mut self, stored: &[StoredColumn], recreates: bool, notes: &mut Vec<Note>) {
        let new = |old: &StoredColumn| self.columns.iter().find(|own| own.name == old.name);
        let holds = |old: &StoredColumn| new(old).is_some_and(|own| own.kind.holds(old.kind));
        if recreates || self.replaces == Replaces::All && !stored.iter().all(holds) {
            self.is_remade = stored != self.columns;
            return;
        }
        let is_key = |old: &StoredColumn| {
            self.key.contains(&old.name)
                && self.replaces != Replaces::All
                && matches!(old.kind.kind, Kind::Timestamp | Kind::Instant)
        };
        let mut say = |code, message: String| {
            notes.push(Note::new(code, format!("In {}, {message}.", self.name)))
        };
        for old in stored {
            let (name, before) = (&old.name, old.kind);
            match new(old).map(|own| own.kind) {
                Some(kind) if kind == before => {}
                // A time as Postgres writes it is not the text that files have for it.
                Some(kind) if kind.kind == Kind::Text && is_key(old) => say(
                    NoteCode::WrongSetting,
                    format!(
                        "the key {name} is a {before}, and this file has other values in it. Mend \
                         them, or replace the whole table"
                    ),
                ),
                Some(kind) if holds(old) => say(
                    NoteCode::TableChanges,
                    format!("the column {name} changes from {before} to {kind}"),
                ),
                Some(kind) => say(
                    NoteCode::WrongSetting,
                    format!(
                        "the column {name} is {before}, and stored values may not fit {kind}. \
                         Keep its type, or replace the whole table"
                    ),
                ),
                None if name == ERROR_COLUMN => {}
                None => say(
                    NoteCode::TableChanges,
                    format!("the column {name} stays empty in the new rows"),
                ),
            }
        }
        let added: Vec<_> = self
            .columns
            .iter()
            .filter(|own| stored.iter().all(|old| old.name != own.name))
            .collect();
        for StoredColumn { name, kind, .. } in &added {
            say(
                NoteCode::TableChanges,
                format!("the column {name} is added, as {kind}"),
            );
        }
        self.shape = stored
            .iter()
            .map(|old| new(old).unwrap_or(old))
            .chain(added)
            .cloned()
            .collect();
    }
}

/// What reading a file came to.
#[derive(Default)]
pub struct Outcome {
    /// For each target.
    pub rows: Vec<usize>,
    pub rejected: usize,
    pub notes: Vec<Note>,
}

pub(super) enum Pass {
    Flat(Box<Flat>),
    Nested(Box<Nested>),
}

pub struct FilePlan {
    pub targets: Vec<Target>,
    /// What is known before its rows are read. With a problem, no table may be touched.
    pub notes: Vec<Note>,
    /// A table loader's settings, with what the file has settled of those left open.
    pub settings: Option<TableSettings>,
    /// The same with the file's own columns, in a preview.
    pub proposal: Option<TableSettings>,
    /// How the file is written, and its sheets.
    pub format: String,
    pub sheets: Vec<String>,
    pub(super) pass: Pass,
}

impl<'a> Job<'a> {
    /// For a look at a file's rows, with no database at hand.
    pub fn alone(source: &'a dyn Source, file_name: &'a str, definition: &'a Definition) -> Self {
        Self {
            source,
            file_name,
            definition,
            stored: &[],
            load_id: "",
            first_key: 0,
            is_preview: false,
        }
    }

    pub(super) fn zone(&self) -> Result<Zone, Stop> {
        let name = or_default(&self.definition.time_zone, DEFAULT_ZONE);
        Zone::named(name).ok_or_else(|| {
            Stop::refused(NoteCode::WrongSetting, crate::extract::unknown_zone(name))
        })
    }

    pub(super) fn stored_columns(&self, name: &TableName) -> Option<&[StoredColumn]> {
        Some(&self.stored.iter().find(|own| own.name == *name)?.columns)
    }

    /// What a file of an input replaces in a table whose other key columns are these.
    pub(super) fn replaces(
        &self,
        (input, is_full): (&Input, bool),
        mut columns: Vec<String>,
        of: usize,
    ) -> Replaces {
        let file = input
            .file_name_column_is_key
            .then(|| file_name_column(input));
        match (file, columns.is_empty()) {
            _ if is_full => Replaces::All,
            (None, true) => Replaces::Nothing,
            (Some(column), true) => Replaces::Those(column, self.file_name.to_owned()),
            (file, false) => {
                columns.extend(file);
                Replaces::Keyed { columns, of }
            }
        }
    }
}

pub(super) fn file_name_column(input: &Input) -> String {
    super::columns::fitted(&input.file_name_column.to_lowercase())
}

impl FilePlan {
    /// # Errors
    /// When the loader is wrong, or the file cannot be read at all.
    pub fn new(job: &Job<'_>) -> Result<Self, Stop> {
        super::check(job.definition)
            .map_err(|own| Stop::refused(NoteCode::WrongSetting, own.message))?;
        let mut plan = match job.definition.makes() {
            Makes::Table(settings) => super::flat::plan_table(job, settings)?,
            Makes::Series | Makes::Graph(_) => {
                return Err(Stop::refused(
                    NoteCode::WrongSetting,
                    "This loader makes no table.",
                ));
            }
            Makes::Source(inputs) => {
                let matched = input_for(inputs, job.file_name).map_err(Stop::Refused)?;
                let input = (&inputs[matched.input], matched.is_full);
                match input.0.format() {
                    InputFormat::Delimited => super::flat::plan_input(job, input)?,
                    _ => super::nested::plan(job, input)?,
                }
            }
        };
        let recreates = job.definition.table.is_some() && plan.targets[0].replaces == Replaces::All;
        for target in &mut plan.targets {
            if let Some(stored) = job.stored_columns(&target.name) {
                target.fit(stored, recreates, &mut plan.notes);
            }
        }
        Ok(plan)
    }

    pub(super) fn of(targets: Vec<Target>, format: String, pass: Pass) -> Self {
        Self {
            targets,
            notes: Vec::new(),
            settings: None,
            proposal: None,
            format,
            sheets: Vec::new(),
            pass,
        }
    }

    /// Reads the file to its end. Once the load is sure to be refused, the sink gets no more rows
    /// but rejected ones.
    ///
    /// # Errors
    /// When the file is broken, so that no more rows can be told apart.
    pub fn run(&mut self, source: &dyn Source, sink: &mut dyn Sink) -> Result<Outcome, Stop> {
        match &mut self.pass {
            Pass::Flat(flat) => flat.run(source, sink),
            Pass::Nested(nested) => nested.run(source, sink),
        }
    }
}
