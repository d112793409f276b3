//! The commands. Results go to standard output, progress and notes to standard error.

mod access;
mod export;
mod fetching;
mod graphs;
mod load;
mod loader;
mod output;
mod preview;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use bytes::Bytes;
use engine::notes::{Note, NoteCode};
use engine::read::{MAX_FILE_SIZE, ReadError};
use etcetera::BaseStrategy;
use service::{Actor, File, Location, Outside, PrivatePostgres, Service};

use crate::arguments::Command;

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Detect(arguments) => preview::detect(&arguments),
        Command::Preview(arguments) => preview::preview(&arguments),
        Command::Load(arguments) => load::load(&arguments),
        Command::Run(arguments) => fetching::run(&arguments),
        Command::Secrets(command) => {
            with_service(async |service| fetching::secrets(service, command).await)?
                .map(|()| ExitCode::SUCCESS)
        }
        Command::Export(arguments) => export::export(&arguments),
        Command::Graph(arguments) => graphs::graph(&arguments),
        Command::Series(arguments) => export::series(&arguments),
        Command::Undo {
            load,
            preview,
            json,
        } => load::undo(load, preview, json),
        Command::Tables { loader } => done(async |service| tables::list(service, loader).await),
        Command::SftpUsers(command) => {
            with_service(async |service| tables::sftp_users(service, command).await)?
                .map(|()| ExitCode::SUCCESS)
        }
        Command::Purge { load, .. } => done(async |service| service.purge(&actor(), load).await),
        Command::People(command) => done(async |service| access::people(service, command).await),
        Command::Tokens(command) => done(async |service| access::tokens(service, command).await),
        Command::SqlLogin(command) => {
            done(async |service| access::sql_login(service, command).await)
        }
        Command::Restrict {
            loader,
            people,
            lift,
        } => done(async |service| {
            service
                .restrict(&actor(), &loader, &(!lift).then_some(people))
                .await
        }),
        Command::Backup { file } => done(async |service| service.back_up(&actor(), &file).await),
        Command::Restore { file } => done(async |service| service.restore(&actor(), &file).await),
        Command::Completions { shell } => {
            // clap_complete panics where it cannot write, as into a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::all(), "sheetloom", &mut script);
            std::io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Manual { folder } => {
            std::fs::create_dir_all(&folder)?;
            clap_mangen::generate_to(Command::all(), folder)?;
            Ok(ExitCode::SUCCESS)
        }
        #[cfg(feature = "web")]
        Command::Serve(settings) => {
            crate::web::start_logging(&settings);
            with_service(async |service| crate::web::serve(service, &settings).await)?
        }
        #[cfg(not(feature = "web"))]
        Command::Serve(_) => Err(anyhow::anyhow!(
            "This build has no web app. Build it with the feature `web`."
        )),
    }
}

/// Opens the database for some work, and closes it however that ends.
///
/// # Errors
/// Only when it cannot be opened.
fn with_service<T>(work: impl AsyncFnOnce(&Service) -> T) -> Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(async {
        let service = Service::open(&location()?).await?.with_outside(outside());
        let result = work(&service).await;
        service.close().await;
        Ok(result)
    });
    // A stopped load may still be reading its file.
    runtime.shutdown_background();
    result
}

fn done(work: impl AsyncFnOnce(&Service) -> service::Result<()>) -> Result<ExitCode> {
    with_service(work)??;
    Ok(ExitCode::SUCCESS)
}

/// A failure as a problem, so that a script that reads the report always gets one.
fn failure(error: impl ToString) -> Box<Note> {
    Note::new(NoteCode::LoadFailed, error.to_string()).into()
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn data_folder() -> Result<PathBuf> {
    Ok(match variable("SHEETLOOM_DATA_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => PrivatePostgres::default_folder(&etcetera::choose_base_strategy()?.data_dir()),
    })
}

fn location() -> Result<Location> {
    variable("DATABASE_URL").map_or_else(
        || data_folder().map(Location::Private),
        |url| Ok(Location::Url(url)),
    )
}

fn outside() -> Outside {
    let key_file = match variable("SHEETLOOM_KEY_FILE") {
        Some(path) => path.into(),
        // A user with no home needs no data folder until a secret is set.
        None => data_folder()
            .unwrap_or_else(|_| "/var/lib/sheetloom".into())
            .join("secret.key"),
    };
    let sender =
        variable("SHEETLOOM_MAIL_FROM").unwrap_or_else(|| "sheetloom@localhost".to_owned());
    let hosts = variable("SHEETLOOM_ALLOW_HOSTS").unwrap_or_default();
    Outside::new(
        key_file,
        &hosts,
        variable("SHEETLOOM_SMTP").map(|server| (server, sender)),
    )
}

/// Commands run with the database's own authority, as the system's user.
fn actor() -> Actor {
    let name = whoami::username().unwrap_or_else(|_| "unknown".to_owned());
    Actor::of_command(&name)
}

/// Ends at Ctrl-C, or when the system asks the process to end.
pub async fn interrupted() {
    use tokio::signal::unix::{SignalKind, signal};
    let (Ok(mut interrupt), Ok(mut terminate)) = (
        signal(SignalKind::interrupt()),
        signal(SignalKind::terminate()),
    ) else {
        return std::future::pending().await;
    };
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
}

fn read(path: &Path) -> Result<Bytes, Box<Note>> {
    if path
        .metadata()
        .is_ok_and(|file| file.len() > MAX_FILE_SIZE as u64)
    {
        return Err(Note::from(ReadError::TooLarge).into());
    }
    Ok(std::fs::read(path)
        .map_err(|error| unreadable(path, &error))?
        .into())
}

/// A file for a table, which may be larger than the memory. A pipe is read whole.
fn streamed(path: &Path) -> Result<File, Box<Note>> {
    if !path.is_file() {
        return read(path).map(File::Content);
    }
    std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    Ok(File::Disk(std::sync::Arc::new(path.to_owned())))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Note {
    Note::new(
        NoteCode::UnreadableFile,
        format!("{} cannot be read: {error}.", path.display()),
    )
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
