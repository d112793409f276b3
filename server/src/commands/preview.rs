//! `detect` and `preview`, which save nothing.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use engine::definition::{Code, Definition};
use engine::detect::Detected;
use engine::notes::Note;
use engine::plan::Plan;
use engine::read::Workbook;
use engine::report::Report;
use service::File;

use super::loader::Loader;
use super::output::{Output, print_notes};
use super::{actor, failure, file_name, read, with_service};
use crate::arguments::{Detect, Preview};

fn open(path: &Path) -> Result<Workbook, Box<Note>> {
    Ok(Workbook::open(read(path)?).map_err(Note::from)?)
}

fn detected(path: &Path, sheet: Option<&str>, code: Option<&Code>) -> Result<Detected, Box<Note>> {
    let file_name = file_name(path);
    let name = Code::stem(&file_name);
    let blank = Definition::new(code.cloned().unwrap_or_else(|| Code::suggest(name)), name);
    engine::detect::detect(&open(path)?, &blank, sheet)
}

/// Prints the loader even where a question is left, since that is where its answer goes.
pub fn detect(arguments: &Detect) -> Result<ExitCode> {
    let report = match detected(
        &arguments.file,
        arguments.sheet.as_deref(),
        arguments.code.as_ref(),
    ) {
        Ok(found) => {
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
    if arguments.values {
        return print_values(arguments);
    }
    let report = match &arguments.loader {
        Some(loader) => compare(arguments, loader),
        None => plan(arguments).map(|plan| Report::of(&plan)),
    };
    let report = report.unwrap_or_else(|problem| Report::refusal(*problem));
    Output::new(arguments.json).print(&arguments.file, &report)
}

fn print_values(arguments: &Preview) -> Result<ExitCode> {
    let plan = match plan(arguments) {
        Ok(plan) => plan,
        Err(problem) => return Ok(print_notes(&Report::refusal(*problem))),
    };
    if !plan.notes.has_problems() {
        engine::table::write_plan(&plan, std::io::stdout().lock())?;
    }
    Ok(print_notes(&Report::of(&plan)))
}

/// Opens the database only for a saved loader and its records, or a saved type that a file names.
fn plan(arguments: &Preview) -> Result<Plan, Box<Note>> {
    let Some(loader) = &arguments.loader else {
        let found = detected(&arguments.file, arguments.sheet.as_deref(), None)?;
        return Ok(Plan::from_extract(&found.extract, &found.definition));
    };
    let mut loader = Loader::named(loader)?;
    if let Loader::File(definition) = &mut loader {
        // Series change no value.
        definition.series = Default::default();
    }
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
    Ok(Plan::knowing(
        &open(&arguments.file)?,
        &on_sheet(definition, arguments),
        &known,
    ))
}

/// Holds the file against what is stored.
fn compare(arguments: &Preview, loader: &str) -> Result<Report, Box<Note>> {
    let loader = Loader::named(loader)?;
    let file = File::Content(read(&arguments.file)?);
    let compared = with_service(async |service| {
        let definition = on_sheet(loader.definition(service).await?.0, arguments);
        let comparison = service.preview(&actor(), &file, &definition).await;
        Ok(comparison.map_err(failure)?.report)
    });
    compared.map_err(failure)?
}

fn on_sheet(mut definition: Definition, arguments: &Preview) -> Definition {
    if let Some(sheet) = &arguments.sheet {
        for region in &mut definition.layout.regions {
            (region.sheet, region.every_sheet) = (sheet.clone(), false);
        }
    }
    definition
}
