//! `graph`, and `preview` of a graph's workbook.

use std::io::{IsTerminal, Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use engine::definition::Definition;
use engine::export::{Csv, Table};
use engine::graph::{Edit, FactRow, Facts, GraphPlan};
use engine::notes::NoteCode;
use engine::paging::{Cursor, ListQuery};
use engine::report::Report;
use service::{File, GraphFormat};

use super::{actor, done, read, with_service};
use crate::arguments::Graph;

pub fn graph(arguments: &Graph) -> Result<ExitCode> {
    let Some(name) = &arguments.name else {
        let query = ListQuery {
            cursor: Some(Cursor {
                after: None,
                limit: u64::MAX,
            }),
            ..ListQuery::default()
        };
        return done(async |service| {
            let all = service.graphs(&actor(), &query).await?.items;
            Ok(all.iter().try_for_each(|own| {
                writeln!(
                    stdout(),
                    "{}\t{}\t{}",
                    own.name,
                    own.nodes,
                    own.loaders.join(" ")
                )
            })?)
        });
    };
    ensure!(
        arguments.format != GraphFormat::Xlsx || !stdout().is_terminal(),
        "That format is not text. Send it to a file with >."
    );
    done(async |service| {
        let actor = service.as_of(actor(), arguments.as_of).await?;
        service
            .export_graph(&actor, name, arguments.format, stdout())
            .await
    })
}

/// What a plan makes of an empty graph. Whether a target is stored is not known, and so no problem.
pub fn look_at(plan: &GraphPlan, prints_rows: bool) -> Result<Report> {
    let (stated, words) = (Some(&plan.statements), plan.statements.words.clone());
    let edit = Edit::of(&plan.statements, (words, Facts::default()), 0);
    let mut report = edit.report(&plan.graph, Some(plan));
    report
        .problems
        .retain(|own| own.code != NoteCode::MissingTarget);
    report
        .warnings
        .retain(|own| own.code != NoteCode::NothingToDelete);
    if prints_rows {
        print_rows(
            &report,
            edit.changes(stated).map(|own| edit.row(own, stated)),
        )?;
    }
    Ok(report)
}

/// Prints what a file makes of the stored graph.
pub fn print_changes(path: &Path, definition: &Definition) -> Result<Report> {
    let file = match read(path) {
        Ok(content) => File::Content(content),
        Err(problem) => return Ok(Report::refusal(*problem)),
    };
    let (report, rows) =
        with_service(async |service| service.preview_facts(&actor(), &file, definition).await)??;
    print_rows(&report, rows.into_iter())?;
    Ok(report)
}

fn print_rows(report: &Report, mut rows: impl Iterator<Item = FactRow>) -> Result<()> {
    if report.problems.is_empty() {
        let mut table = Box::new(Csv::new(stdout().lock(), &FactRow::COLUMNS)?);
        rows.try_for_each(|own| own.write(&mut *table))?;
        table.finish()?;
    }
    Ok(())
}
