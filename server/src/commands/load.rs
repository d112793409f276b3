use std::path::Path;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use engine::catalog::{Basis, Progress};
use engine::definition::Definition;
use engine::notes::Note;
use engine::report::Report;
use indicatif::{ProgressBar, ProgressStyle};
use service::{Consent, File, LoadRequest, Service, Watch};

use super::loader::Loader;
use super::output::Output;
use super::{actor, failure, file_name, interrupted, read, with_service};
use crate::arguments::Load;

/// Loads the files in order, and stops at the first that is refused or held: a later file may
/// restate it.
pub fn load(arguments: &Load) -> Result<ExitCode> {
    let output = Output::new(arguments.json);
    let refuse = |problem: Box<Note>| output.print(&arguments.files[0], &Report::refusal(*problem));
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
        for (at, path) in arguments.files.iter().enumerate() {
            let report = load_file(
                service,
                path,
                (&definition, basis, arguments.yes),
                &mut stop,
            )
            .await?;
            let status = output.print(path, &report)?;
            if report.load.is_none() {
                for path in &arguments.files[at + 1..] {
                    eprintln!("{} was not tried.", path.display());
                }
                return Ok(status);
            }
        }
        Ok(ExitCode::SUCCESS)
    });
    loaded.unwrap_or_else(|error| refuse(failure(error)))
}

async fn load_file(
    service: &Service,
    path: &Path,
    (definition, basis, is_confirmed): (&Definition, Basis, bool),
    stop: impl Future<Output = ()>,
) -> Result<Report> {
    let content = match read(path) {
        Ok(content) => content,
        Err(problem) => return Ok(Report::refusal(*problem)),
    };
    let request = LoadRequest {
        file: File::Content(content),
        file_name: file_name(path),
        definition: definition.clone(),
        basis,
        consent: if is_confirmed {
            Consent::Given
        } else {
            Consent::Unattended
        },
        idempotency_key: None,
    };
    // The bar draws only on a terminal.
    let bar = ProgressBar::new_spinner().with_message(format!("Reading {}", request.file_name));
    let counting = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} events")?;
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    let show = |progress: Progress| {
        bar.set_style(counting.clone());
        bar.set_length(progress.all_events as u64);
        bar.set_position(progress.events as u64);
    };
    let loaded = service.load(&actor(), &request, Watch { show, stop }).await;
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
