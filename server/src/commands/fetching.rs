//! `run` and `secrets`.

use std::io::{IsTerminal, Write, stdin, stdout};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use engine::definition::Definition;
use engine::fetch::{Run, RunState};
use engine::notes::Note;
use engine::report::Report;
use service::{SaveRequest, Service};

use super::loader::Loader;
use super::output::Output;
use super::{actor, failure, interrupted, with_service};
use crate::arguments::{self, Secrets};

pub fn run(arguments: &arguments::Run) -> Result<ExitCode> {
    let output = Output::new(arguments.json);
    let refuse =
        |problem: Box<Note>| output.print(&[&arguments.loader], &Report::refusal(*problem));
    let ran = with_service(async |service| {
        let (definition, basis) = Loader::named(&arguments.loader)?
            .definition(service)
            .await?;
        if arguments.sample {
            let (_, content) = service
                .sample(&actor(), &definition, arguments.date)
                .await
                .map_err(failure)?;
            return stdout()
                .write_all(&content)
                .map(|()| ExitCode::SUCCESS)
                .map_err(failure);
        }
        service
            .save_loader(&actor(), &SaveRequest::new(definition.clone(), basis))
            .await
            .map_err(failure)?;
        run_all(service, &definition, arguments, output)
            .await
            .map_err(failure)
    });
    ran.map_err(failure).flatten().or_else(refuse)
}

/// Each date is tried, whatever becomes of those before it.
async fn run_all(
    service: &Service,
    definition: &Definition,
    arguments: &arguments::Run,
    output: Output,
) -> Result<ExitCode> {
    let (actor, code) = (actor(), &definition.code);
    let numbers = service
        .queue_runs(&actor, code, arguments.date, arguments.until)
        .await?;
    let waits = |run: &Run| {
        eprintln!(
            "{} It is tried again at {} UTC.",
            run.error,
            run.due_at.format("%H:%M:%S")
        )
    };
    let (mut stop, mut status) = (std::pin::pin!(interrupted()), ExitCode::SUCCESS);
    for (at, number) in numbers.iter().enumerate() {
        let run = tokio::select! {
            run = service.see_through(&actor, *number, waits) => Some(run?),
            () = &mut stop => None,
        };
        let Some(run) = run else {
            for number in &numbers[at..] {
                service.cancel_runs(&actor, code, Some(*number)).await?;
            }
            return Err(service::Error::Stopped.into());
        };
        if !matches!(run.state, RunState::Loaded | RunState::Unchanged) {
            status = ExitCode::FAILURE;
        }
        output.print_run(run)?;
    }
    Ok(status)
}

pub async fn secrets(service: &Service, command: Secrets) -> Result<()> {
    match command {
        Secrets::Delete { record } => service.delete_secret(&actor(), &record).await?,
        Secrets::ChangeKey => service.change_key(&actor()).await?,
        Secrets::List => {
            for secret in service.secrets(&actor()).await? {
                writeln!(stdout(), "{}\t{}", secret.record, secret.hosts.join(" "))?;
            }
        }
        Secrets::Set { record, host } => {
            ensure!(
                !stdin().is_terminal(),
                "Send the value to standard input, so that the terminal does not show it."
            );
            service
                .set_secret(&actor(), &record, &std::io::read_to_string(stdin())?, &host)
                .await?;
        }
    }
    Ok(())
}
