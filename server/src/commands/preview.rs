//! `detect` and `preview`, which save nothing.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use engine::definition::{Code, Definition};
use engine::detect::Detected;
use engine::graph::{GraphPlan, graph_named_in};
use engine::notes::Note;
use engine::plan::Plan;
use engine::read::Workbook;
use engine::report::Report;

use super::loader::Loader;
use super::output::{Output, print_notes};
use super::{actor, failure, file_name, graphs, load, read, tables, with_service};
use crate::arguments::{Detect, Preview};

fn open(path: &Path) -> Result<Workbook, Box<Note>> {
    Ok(Workbook::open(read(path)?).map_err(Note::from)?)
}

fn blank(path: &Path, code: Option<&Code>) -> Definition {
    let file_name = file_name(path);
    let name = Code::stem(&file_name);
    Definition::new(code.cloned().unwrap_or_else(|| Code::suggest(name)), name)
}

enum Found {
    Series(Box<Detected>),
    Graph(Box<Definition>, Box<GraphPlan>),
}

fn detected(path: &Path, sheet: Option<&str>, code: Option<&Code>) -> Result<Found, Box<Note>> {
    let (workbook, blank) = (open(path)?, blank(path, code));
    Ok(
        match graph_named_in(&workbook).filter(|_| sheet.is_none()) {
            Some(name) => Found::Graph(
                blank.with_graph(name.clone()).into(),
                GraphPlan::new(&workbook, &name)?.into(),
            ),
            None => Found::Series(engine::detect::detect(&workbook, &blank, sheet)?.into()),
        },
    )
}

/// Prints the loader even where a question is left, since that is where its answer goes.
pub fn detect(arguments: &Detect) -> Result<ExitCode> {
    if arguments.table || arguments.input || tables::is_nested(&arguments.file) {
        return tables::detect(arguments, blank(&arguments.file, arguments.code.as_ref()));
    }
    let report = match detected(
        &arguments.file,
        arguments.sheet.as_deref(),
        arguments.code.as_ref(),
    ) {
        Ok(Found::Graph(definition, plan)) => {
            std::io::stdout().write_all(definition.to_yaml()?.as_bytes())?;
            graphs::look_at(&plan, false)?
        }
        Ok(Found::Series(found)) => {
            std::io::stdout().write_all(found.definition.to_yaml()?.as_bytes())?;
            for other in found.other_readings().take(5) {
                eprintln!(
                    "Another reading: {}, with about {} values.",
                    other.label, other.values
                );
            }
            Report::of(&Plan::from_extract(&found.extract, &found.definition))
        }
        Err(problem) => Report::refusal(*problem),
    };
    Ok(print_notes(&report))
}

pub fn preview(arguments: &Preview) -> Result<ExitCode> {
    let (file, prints_rows) = (&arguments.file, arguments.values || arguments.rejected);
    let report = match (&arguments.loader, prints_rows) {
        (Some(loader), false) => compare(arguments, loader),
        _ => match looked_at(arguments) {
            Ok(Looked::Tables(definition)) if prints_rows => {
                return tables::print_rows(arguments, &definition);
            }
            Ok(Looked::Tables(definition)) => tables::report(file, &definition).map(|own| own.0),
            Ok(_) if arguments.rejected => Err(failure("Only tables have rejected rows.")),
            Ok(Looked::Graph(plan)) => Ok(graphs::look_at(&plan, prints_rows)?),
            Ok(Looked::StoredGraph(definition)) => Ok(graphs::print_changes(file, &definition)?),
            Ok(Looked::Series(plan)) => {
                if prints_rows && !plan.notes.has_problems() {
                    engine::export::write_plan(&plan, std::io::stdout().lock())?;
                }
                Ok(Report::of(&plan))
            }
            Err(problem) => Err(problem),
        },
    };
    let report = report.unwrap_or_else(|problem| Report::refusal(*problem));
    match prints_rows {
        true => Ok(print_notes(&report)),
        false => Output::new(arguments.json).print(&[file], &report),
    }
}

/// A file's plan, or else the loader that streams it into tables or holds it against a graph.
enum Looked {
    Series(Box<Plan>),
    Graph(Box<GraphPlan>),
    StoredGraph(Box<Definition>),
    Tables(Box<Definition>),
}

/// Opens the database only for a saved loader and its records, or a saved type that a file names.
fn looked_at(arguments: &Preview) -> Result<Looked, Box<Note>> {
    let Some(loader) = &arguments.loader else {
        if tables::is_nested(&arguments.file) {
            return Ok(Looked::Tables(
                tables::drafted_source(&arguments.file)?.into(),
            ));
        }
        return Ok(
            match detected(&arguments.file, arguments.sheet.as_deref(), None)? {
                Found::Graph(_, plan) => Looked::Graph(plan),
                Found::Series(found) => {
                    Looked::Series(Plan::from_extract(&found.extract, &found.definition).into())
                }
            },
        );
    };
    let mut loader = Loader::named(loader)?;
    if let Loader::File(definition) = &mut loader {
        // Series change no value.
        definition.series = Default::default();
    }
    let is_saved = !matches!(loader, Loader::File(_));
    let (definition, known) = match loader {
        Loader::File(definition) if definition.unmet_needs().is_empty() => {
            (*definition, Vec::new())
        }
        other => {
            let found = with_service(async |service| {
                let (definition, actor) = (other.definition(service).await?.0, actor());
                let known = service
                    .known_records(&actor, &definition.code)
                    .await
                    .map_err(failure)?;
                Ok::<_, Box<Note>>((
                    service
                        .with_needs(&actor, &definition)
                        .await
                        .map_err(failure)?,
                    known,
                ))
            });
            found.map_err(failure)??
        }
    };
    Ok(match on_sheet(definition, arguments) {
        definition if definition.makes_tables() => Looked::Tables(definition.into()),
        definition if definition.graph.is_some() && is_saved => {
            Looked::StoredGraph(definition.into())
        }
        Definition {
            graph: Some(graph), ..
        } => Looked::Graph(GraphPlan::new(&open(&arguments.file)?, &graph.name)?.into()),
        definition => {
            Looked::Series(Plan::knowing(&open(&arguments.file)?, &definition, &known).into())
        }
    })
}

/// Holds the file against what is stored.
fn compare(arguments: &Preview, loader: &str) -> Result<Report, Box<Note>> {
    let loader = Loader::named(loader)?;

    let compared = with_service(async |service| {
        let (definition, basis) = loader.definition(service).await?;
        let request = load::request(
            &[&arguments.file],
            (&on_sheet(definition, arguments), basis),
            &arguments.into,
        )?;
        service
            .preview_request(&actor(), &request)
            .await
            .map_err(failure)
    });
    compared.map_err(failure)?
}

fn on_sheet(mut definition: Definition, arguments: &Preview) -> Definition {
    if let Some(sheet) = &arguments.sheet {
        definition
            .table
            .iter_mut()
            .for_each(|own| own.sheet.clone_from(sheet));
        for region in &mut definition.layout.regions {
            (region.sheet, region.every_sheet) = (sheet.clone(), false);
        }
    }
    definition
}
