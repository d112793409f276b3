//! One file's way into its tables. A preview goes the same way, and changes no table.

use std::io;

use engine::catalog::{FileHash, Progress};
use engine::definition::LoadMode;
use engine::names::quoted;
use engine::notes::{Level, Note, NoteCode};
use engine::read::ReadError;
use engine::report::Report;
use engine::tables::{
    Datum, FilePlan, Job, MAX_STREAMED_SIZE, Rejected, Replaces, Sampler, Sink, Stop, TableChange,
};
use engine::wording::count;
use store::Transaction;

use store::tables::{self, Encoder, Writer};

use super::batch::{Sent, Work};
use crate::reading::{Reading, failure};
use crate::{Result, Service};

/// A row's generated key is its write's number and then ten digits, which a spreadsheet keeps
/// whole.
const KEYS_OF_A_WRITE: i64 = 10_000_000_000;

/// A file that is planned.
pub(super) struct Started {
    name: String,
    reading: Reading,
    pub plan: FilePlan,
    /// None in a preview.
    write: Option<i32>,
}

/// A file that has been read to its end, or to its problem.
#[derive(Default)]
pub(super) struct Done {
    pub report: Report,
    pub write: i32,
    pub plan: Option<FilePlan>,
    pub sampler: Option<Sampler>,
    pub reading: Option<Reading>,
}

impl Done {
    pub fn refused(problem: Note) -> Self {
        Self {
            report: Report::refusal(problem),
            ..Self::default()
        }
    }
}

pub(super) fn refusal_or_failure<T>(result: Result<T, Stop>) -> Result<Result<T, Box<Note>>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Refused(problem)) => Ok(Err(problem)),
        Err(Stop::Failed(error)) => Err(failure(error)),
    }
}

/// Rows go to Postgres, and the first of them to a page.
struct Both(Encoder, Sampler);

impl Sink for Both {
    fn row(&mut self, table: usize, line: u32, values: &[Datum<'_>]) -> io::Result<()> {
        self.1.row(table, line, values)?;
        self.0.row(table, line, values)
    }

    fn unsaved(&mut self, line: u32, values: &[Datum<'_>]) {
        self.1.unsaved(line, values);
    }

    fn rejected(&mut self, row: Rejected<'_>) -> io::Result<()> {
        self.1.rejected(row)
    }
}

impl Service {
    pub(super) async fn start_file(
        &self,
        transaction: &Transaction,
        work: &Work,
        sent: &Sent,
        write: Option<i32>,
    ) -> Result<Result<Started, Box<Note>>> {
        let reading = self.reading(&sent.file).await?;
        if reading.size() > MAX_STREAMED_SIZE {
            return Ok(Err(Note::from(ReadError::TooLargeToStream).into()));
        }
        let stored = tables::of_loader(transaction, work.loader).await?;
        let (definition, file_name) = (work.definition.clone(), sent.name.clone());
        let (load_id, is_new_id) = work.load_id.clone().unwrap_or_default();
        let planned = reading.start(move |source| {
            let first_key = i64::from(write.unwrap_or_default()) * KEYS_OF_A_WRITE;
            FilePlan::new(&Job {
                source,
                file_name: &file_name,
                definition: &definition,
                stored: &stored,
                load_id: &load_id,
                first_key,
                is_preview: write.is_none(),
            })
        });
        Ok(refusal_or_failure(planned.await?)?.map(|mut plan| {
            // Looking for the rows of a load id would read the whole table.
            if is_new_id && matches!(plan.targets[0].replaces, Replaces::Those(..)) {
                plan.targets[0].replaces = Replaces::Nothing;
            }
            Started {
                name: sent.name.clone(),
                reading,
                plan,
                write,
            }
        }))
    }
}

impl Started {
    pub async fn finish(
        self,
        transaction: &mut Transaction,
        work: &Work,
        show: &(impl Fn(Progress) + Sync),
    ) -> Result<Done> {
        let Self {
            name,
            reading,
            mut plan,
            write,
        } = self;
        let mut report = Report::default();
        report.note(plan.notes.iter().cloned());
        if plan
            .notes
            .iter()
            .any(|own| own.code.level() == Level::Problem)
        {
            return Ok(Done {
                report,
                plan: Some(plan),
                ..Done::default()
            });
        }
        let writer = Writer::start(transaction, work.loader, write, &plan.targets).await?;
        let (encoder, mut chunks) = writer.encoder();
        let running = reading.start(move |source| {
            let mut sink = Both(encoder, Sampler::new(&plan.targets));
            let outcome = plan
                .run(source, &mut sink)
                .and_then(|own| Ok(sink.0.finish().map(|()| own)?));
            (plan, outcome, sink.1)
        });
        while let Some(chunk) = chunks.recv().await {
            writer.copy(transaction, chunk).await?;
            show(Progress {
                bytes: reading.position(),
                all_bytes: reading.size(),
                ..Progress::default()
            });
        }
        let (plan, outcome, sampler) = running.await?;
        match refusal_or_failure(outcome)? {
            Err(problem) => report.problems.push(*problem),
            Ok(outcome) => {
                report.note(outcome.notes);
                report.note(writer.keys_twice(transaction).await?);
                (report.rows, report.rejected) = (outcome.rows.iter().sum(), outcome.rejected);
                let load_id = work.load_id.as_ref().map(|own| own.0.as_str());
                report.load_id = load_id.map(str::to_owned);
                report.tables = writer
                    .finish(
                        transaction,
                        &outcome.rows,
                        load_id,
                        report.problems.is_empty(),
                    )
                    .await?;
                report
                    .tables
                    .iter_mut()
                    .for_each(|own| own.file_name.clone_from(&name));
                if report.problems.is_empty() {
                    let losses = losses(work, &plan, &report.tables, report.rows);
                    report.warnings.extend(
                        losses
                            .into_iter()
                            .chain(work.namesake.as_deref().map(twice)),
                    );
                }
            }
        }
        Ok(Done {
            report,
            write: write.unwrap_or_default(),
            plan: Some(plan),
            sampler: Some(sampler),
            reading: Some(reading),
        })
    }
}

fn twice(load_id: &str) -> Note {
    let message = format!(
        "The rows of an earlier file with this name would stay. To replace them, give this one \
         their load id, {}. If each such file is new, let the loader append.",
        quoted(load_id)
    );
    Note::new(NoteCode::LoadedBefore, message)
}

/// What someone must confirm before stored rows go.
fn losses(work: &Work, plan: &FilePlan, changes: &[TableChange], rows: usize) -> Option<Note> {
    let (change, removed) = (
        changes.first()?,
        changes.iter().map(|own| own.removed).sum(),
    );
    let (table, gone) = (&change.table, count(removed, "row"));
    let (code, message) = match (
        work.definition.table.as_ref().map(|own| own.mode),
        &work.load_id,
    ) {
        (Some(LoadMode::Recreate), _) if removed > 0 => (
            NoteCode::RowsGo,
            format!("Recreating {table} removes its {gone}."),
        ),
        (Some(LoadMode::Overwrite), Some((id, _))) if removed > 0 => (
            NoteCode::RowsGo,
            format!(
                "Overwriting the load id {} removes its {gone} from {table}.",
                quoted(id)
            ),
        ),
        _ if rows > 0 => {
            let is_emptied = |own: &&TableChange| own.added == 0 && own.removed > 0;
            let own = changes
                .iter()
                .find(is_emptied)
                .filter(|_| plan.targets[0].replaces == Replaces::All)?;
            (
                NoteCode::NoRows,
                format!(
                    "The file has no rows for {}, and would remove its {}.",
                    own.table,
                    count(own.removed, "row")
                ),
            )
        }
        (None, _) if plan.targets[0].replaces != Replaces::All && removed == 0 => return None,
        _ if removed > 0 => (
            NoteCode::NoRows,
            format!("The file has no rows, and would remove {gone} from {table}."),
        ),
        _ => (NoteCode::NoRows, "The file has no rows.".to_owned()),
    };
    Some(Note::new(code, message))
}

impl Done {
    /// Asks before the very same file adds its rows a second time.
    pub async fn check_repeat(&mut self, transaction: &Transaction, file: &FileHash) -> Result<()> {
        let Some(change) = self
            .report
            .tables
            .first()
            .filter(|own| own.removed == 0 && own.added > 0)
        else {
            return Ok(());
        };
        if let Some(load) = tables::load_of_file(transaction, &change.table, file).await? {
            let message = format!(
                "Load {load} has put this very file into {}, so its rows would be there twice.",
                change.table
            );
            let warnings = &mut self.report.warnings;
            warnings.retain(|own| own.code != NoteCode::LoadedBefore);
            warnings.push(Note::new(NoteCode::LoadedBefore, message));
        }
        Ok(())
    }
}

/// The report on a whole batch. Where it has several files, each note says which it is of.
pub(super) fn joined(files: &[Sent], done: &[Done]) -> Report {
    let mut all = Report::default();
    for (sent, Done { report, .. }) in files.iter().zip(done) {
        let named = |note: &Note| match files.len() == 1 || note.code == NoteCode::NoInput {
            true => note.clone(),
            false => Note {
                message: format!("{}: {}", sent.name, note.message),
                ..note.clone()
            },
        };
        all.note(
            [&report.left_out, &report.warnings, &report.problems]
                .into_iter()
                .flatten()
                .map(named),
        );
        all.tables.extend(report.tables.iter().cloned());
        (all.rows, all.rejected) = (all.rows + report.rows, all.rejected + report.rejected);
        (all.load, all.load_id) = (report.load, report.load_id.clone());
    }
    all
}
