//! `detect` and `preview` for files that make tables, and the commands that only tables have.

use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use engine::definition::{Code, Definition};
use engine::notes::Note;
use engine::paging::{Cursor, ListQuery, Sort};
use engine::report::Report;
use engine::tables::{
    FilePlan, Job, RejectedCsv, RowsCsv, Sampler, Sink, Stop, TableChange, draft_input, draft_table,
};
use service::{File, Service};

use super::output::print_notes;
use super::{actor, failure, file_name, streamed};
use crate::arguments::{Detect, Preview, SftpUsers};

fn problem(stop: Stop) -> Box<Note> {
    match stop {
        Stop::Refused(problem) => problem,
        Stop::Failed(error) => failure(error),
    }
}

/// Whether a file is JSON or XML. A pipe can be read only once, and so is not looked into.
pub fn is_nested(path: &Path) -> bool {
    path.is_file()
        && streamed(path).is_ok_and(|own| engine::tables::is_nested(&own).unwrap_or(false))
}

/// A source with the one input that reads this file.
pub fn drafted_source(path: &Path) -> Result<Definition, Box<Note>> {
    Ok(Definition::of_input(
        draft_input(&streamed(path)?, &file_name(path)).map_err(problem)?,
    ))
}

/// Reads a file with no database at hand, into what `sink` makes for its plan.
fn read<Taker: Sink>(
    (file, path): (&File, &Path),
    definition: &Definition,
    sink: impl FnOnce(&FilePlan) -> Result<Taker, Stop>,
) -> Result<(Report, FilePlan, Taker), Box<Note>> {
    let file_name = file_name(path);
    let mut plan = FilePlan::new(&Job::alone(file, &file_name, definition)).map_err(problem)?;
    let mut sink = sink(&plan).map_err(problem)?;
    let outcome = plan.run(file, &mut sink).map_err(problem)?;
    let change = |(target, added): (&engine::tables::Target, &usize)| TableChange {
        table: target.name.to_string(),
        file_name: file_name.clone(),
        added: *added,
        total: *added,
        ..TableChange::default()
    };
    let tables = plan.targets.iter().zip(&outcome.rows).map(change).collect();
    let mut report = Report {
        rows: outcome.rows.iter().sum(),
        rejected: outcome.rejected,
        tables,
        ..Report::default()
    };
    report.note(plan.notes.iter().cloned().chain(outcome.notes));
    Ok((report, plan, sink))
}

pub fn report(path: &Path, definition: &Definition) -> Result<(Report, FilePlan), Box<Note>> {
    let (report, plan, _) = read((&streamed(path)?, path), definition, |plan| {
        Ok(Sampler::new(&plan.targets))
    })?;
    Ok((report, plan))
}

/// Prints the loader even where a question is left, since that is where its answer goes.
pub fn detect(arguments: &Detect, blank: Definition) -> Result<ExitCode> {
    let mut definition = match arguments.table {
        true => draft_table(blank),
        false => match drafted_source(&arguments.file) {
            Ok(source) => Definition {
                code: arguments.code.clone().unwrap_or(source.code.clone()),
                ..source
            },
            Err(problem) => return Ok(print_notes(&Report::refusal(*problem))),
        },
    };
    definition
        .table
        .iter_mut()
        .for_each(|own| own.sheet = arguments.sheet.clone().unwrap_or_default());
    let (report, plan) = match report(&arguments.file, &definition) {
        Ok(found) => found,
        Err(problem) => return Ok(print_notes(&Report::refusal(*problem))),
    };
    definition.table = plan.settings;
    let yaml = match (&definition.inputs, &arguments.code) {
        (Some(inputs), None) => inputs[0].to_yaml()?,
        _ => definition.to_yaml()?,
    };
    stdout().write_all(yaml.as_bytes())?;
    Ok(print_notes(&report))
}

/// Prints a table's rows, or the rejected ones. None of the first is printed for a file that is
/// refused.
pub fn print_rows(arguments: &Preview, definition: &Definition) -> Result<ExitCode> {
    let printed = || {
        let file = (&streamed(&arguments.file)?, arguments.file.as_path());
        if arguments.rejected {
            let (report, _, sink) = read(file, definition, |_| Ok(RejectedCsv::new(stdout())))?;
            return sink.finish().map(|()| report).map_err(failure);
        }
        let (report, plan, _) = read(file, definition, |plan| Ok(Sampler::new(&plan.targets)))?;
        let is_named = |name: &String| {
            plan.targets
                .iter()
                .position(|own| own.name.table == *name || own.name.to_string() == *name)
        };
        let table = arguments
            .table
            .as_ref()
            .map_or(Some(0), is_named)
            .ok_or_else(|| failure("The file fills no table of that name."))?;
        if report.problems.is_empty() {
            read(file, definition, |plan| {
                Ok(RowsCsv::new(stdout(), &plan.targets, table)?)
            })?
            .2
            .finish()
            .map_err(failure)?;
        }
        Ok(report)
    };
    Ok(print_notes(
        &printed().unwrap_or_else(|problem| Report::refusal(*problem)),
    ))
}

pub async fn list(service: &Service, loader: Option<Code>) -> service::Result<()> {
    let cursor = Some(Cursor {
        after: None,
        limit: u64::MAX,
    });
    for table in service
        .tables(
            &actor(),
            &ListQuery {
                sort: Sort::Name,
                loader,
                cursor,
                ..ListQuery::default()
            },
        )
        .await?
        .items
    {
        writeln!(
            stdout(),
            "{}\t{}\t{}",
            table.name,
            table.rows,
            table.loader_code
        )?;
    }
    Ok(())
}

pub async fn sftp_users(service: &Service, command: SftpUsers) -> Result<()> {
    match command {
        SftpUsers::Delete { loader, name } => {
            service.delete_sftp_user(&actor(), &loader, &name).await?
        }
        SftpUsers::List { loader } => {
            for user in service.sftp_users(&actor(), &loader).await? {
                writeln!(stdout(), "{}\t{}", user.name, user.ways())?;
            }
        }
        SftpUsers::Make { loader, name, key } => {
            let read = |path: &std::path::PathBuf| {
                std::fs::read_to_string(path)
                    .with_context(|| format!("{} cannot be read.", path.display()))
            };
            let keys = key.iter().map(read).collect::<Result<Vec<_>>>()?.join("\n");
            if let Some(password) = service
                .save_sftp_user(&actor(), &loader, &name, &keys)
                .await?
            {
                eprintln!("The password is shown only this once.");
                writeln!(stdout(), "{password}")?;
            }
        }
    }
    Ok(())
}
