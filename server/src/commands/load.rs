use std::path::Path;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use engine::catalog::{Basis, Progress};
use engine::definition::Definition;
use engine::notes::{Note, NoteCode};
use engine::report::Report;
use indicatif::{ProgressBar, ProgressStyle};
use service::{Batch, Consent, File, LoadRequest, Sent, Service, Watch};

use super::loader::Loader;
use super::output::Output;
use super::{actor, failure, file_name, interrupted, read, streamed, with_service};
use crate::arguments::{IntoTable, Load};

/// Loads the files in order, and stops at the first that is refused or held: a later file may
/// restate it.
pub fn load(arguments: &Load) -> Result<ExitCode> {
    let output = Output::new(arguments.json);
    let refuse =
        |problem: Box<Note>| output.print(&arguments.files[..1], &Report::refusal(*problem));
    let loader = match Loader::named(&arguments.loader) {
        Ok(loader) => loader,
        Err(problem) => return refuse(problem),
    };
    let loaded = with_service(async |service| {
        let (definition, basis) = match loader.definition(service).await {
            Ok(found) => found,
            Err(problem) => return refuse(problem),
        };
        // One listener for all files, so that a Ctrl-C between two of them is not lost.
        let mut stop = pin!(interrupted());
        let size = if definition.inputs.is_some() {
            arguments.files.len()
        } else {
            1
        };
        for (at, paths) in arguments.files.chunks(size).enumerate() {
            let report = match request(paths, (&definition, basis), &arguments.into) {
                Ok(request) => {
                    let consent = if arguments.yes {
                        Consent::Given
                    } else {
                        Consent::Unattended
                    };
                    send(service, &LoadRequest { consent, ..request }, &mut stop).await?
                }
                Err(problem) => Report::refusal(*problem),
            };
            let status = output.print(paths, &report)?;
            if report.load.is_none() {
                for path in &arguments.files[(at + 1) * size..] {
                    eprintln!("{} was not tried.", path.display());
                }
                return Ok(status);
            }
        }
        Ok(ExitCode::SUCCESS)
    });
    loaded.unwrap_or_else(|error| refuse(failure(error)))
}

/// The request for one file, or for a source's batch.
pub fn request(
    paths: &[impl AsRef<Path>],
    (definition, basis): (&Definition, Basis),
    into: &IntoTable,
) -> Result<LoadRequest, Box<Note>> {
    let mut definition = definition.clone();
    match (&mut definition.table, into.mode) {
        (Some(table), Some(mode)) => table.mode = mode,
        (None, Some(_)) => {
            return Err(
                Note::new(NoteCode::WrongSetting, "Only a table loader has a mode.").into(),
            );
        }
        _ => {}
    }
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let file = if definition.makes_tables() {
            streamed(path)?
        } else {
            File::Content(read(path)?)
        };
        files.push(Sent::new(file, file_name(path)));
    }
    let first = files.remove(0);
    let batch = Batch {
        others: files,
        load_id: into.load_id.clone(),
        ..Batch::default()
    };
    Ok(LoadRequest {
        batch,
        ..LoadRequest::new(first.file, first.name, definition, basis)
    })
}

async fn send(
    service: &Service,
    request: &LoadRequest,
    stop: impl Future<Output = ()>,
) -> Result<Report> {
    // The bar draws only on a terminal.
    let bar = ProgressBar::new_spinner().with_message(format!("Reading {}", request.file_name));
    let counting = ProgressStyle::with_template(match request.definition.makes_tables() {
        true => "{wide_bar} {bytes} of {total_bytes}",
        false => "{wide_bar} {human_pos} of {human_len} events",
    })?;
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    let show = |progress: Progress| {
        bar.set_style(counting.clone());
        let (done, all) = progress.share();
        bar.set_length(all);
        bar.set_position(done);
    };
    let loaded = service.load(&actor(), request, Watch { show, stop }).await;
    bar.finish_and_clear();
    Ok(loaded.unwrap_or_else(|error| Report::refusal(*failure(error))))
}

pub fn undo(load: i32, is_preview: bool, is_json: bool) -> Result<ExitCode> {
    let undone = with_service(async |service| match is_preview {
        true => service.preview_undo(&actor(), load).await.map(|own| own.0),
        false => service.undo(&actor(), load, None).await,
    });
    let report = undone.and_then(|own| Ok(own?));
    Output::new(is_json).print_undo(
        load,
        &report.unwrap_or_else(|error| Report::refusal(*failure(error))),
    )
}
