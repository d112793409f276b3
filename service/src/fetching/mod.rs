//! Loaders that fetch their own file: at once for a sample, or as a run from the queue.

mod asking;
mod guard;
mod joining;
mod paging;
mod queue;
mod runs;
mod sampling;
mod scheduling;
mod script;
mod source;
mod values;

use std::time::Duration;

pub(crate) use self::asking::Asker;
pub use self::queue::Turn;

/// The first mistake in a loader's tables, source, script or alerts.
pub(crate) fn check(definition: &engine::definition::Definition) -> Result<(), String> {
    definition.check().map_err(|own| own.message)?;
    definition
        .source
        .iter()
        .filter(|own| own.has_script())
        .try_for_each(|own| script::check(&own.script))
}

/// Why a fetch gave no file. Its message may hold secrets until it is hidden.
#[derive(Clone)]
pub(crate) struct Failure {
    pub message: String,
    pub outlook: Outlook,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outlook {
    Lasting,
    /// With the wait that the server has asked for.
    MayPass(Option<Duration>),
    /// It may pass if the file is one that is still to be published.
    NotFound,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self {
            message,
            outlook: Outlook::Lasting,
        }
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        let may_pass = error.is_conflict() || error.fault() == crate::Fault::Unavailable;
        Self {
            message: error.told(),
            outlook: if may_pass {
                Outlook::MayPass(None)
            } else {
                Outlook::Lasting
            },
        }
    }
}

impl From<tokio::task::JoinError> for Failure {
    fn from(error: tokio::task::JoinError) -> Self {
        crate::Error::from(error).into()
    }
}

impl From<store::Error> for Failure {
    fn from(error: store::Error) -> Self {
        crate::Error::from(error).into()
    }
}
