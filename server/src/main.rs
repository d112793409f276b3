//! The `sheetloom` binary: its commands, and the web server that one of them starts.

// Views nest deeply where they are not type-erased, as under `cargo install`.
#![recursion_limit = "512"]

mod arguments;
#[cfg(feature = "web")]
mod background;
mod commands;
#[cfg(feature = "web")]
mod sftp;
#[cfg(feature = "web")]
mod web;

use std::io::ErrorKind;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match commands::run(arguments::Command::given()) {
        Ok(status) => status,
        // `sheetloom export | head` has all that it asked for.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(service::Error::Output(cause)) => Some(cause),
        _ => error.downcast_ref::<std::io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
