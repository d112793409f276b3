//! Server functions. Each is a door into `service`, and holds no logic.

pub mod access;
pub mod data;
pub mod graphs;
pub mod history;
pub mod loaders;
pub mod loads;
pub mod runs;
pub mod shared;
pub mod tables;

use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::{Deserialize, Serialize};
#[cfg(feature = "ssr")]
use service::Fault;

#[cfg(feature = "ssr")]
use crate::visit::Visit;

/// Why a call did not do its work, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Missing(String),
    #[error("{0}")]
    Refused(String),
    /// Someone else has saved the loader since it was opened.
    #[error("{0}")]
    Conflict(String),
    /// The stored data is no longer what was previewed.
    #[error("{0}")]
    Outdated(String),
    #[error("{0}")]
    Failed(String),
    #[error("You are signed out. Sign in again in another tab, and what you typed here stays.")]
    SignedOut,
    #[error("The server does not answer. Check that it is running, and try again.")]
    Unreachable,
}

impl FromServerFnError for Failure {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Request(_) | ServerFnErrorErr::Response(_) => Self::Unreachable,
            other => {
                let message = "The page and the server did not understand each other";
                Self::Refused(format!("{message}. Reload the page. ({other})")).answered()
            }
        }
    }
}

impl Failure {
    /// On the server, gives the response the status that goes with this failure.
    pub fn answered(self) -> Self {
        #[cfg(feature = "ssr")]
        set_status(match self {
            Self::Missing(_) => Fault::Missing,
            Self::Conflict(_) | Self::Outdated(_) => Fault::Conflict,
            Self::Refused(_) => Fault::Refused,
            Self::SignedOut => Fault::NotSignedIn,
            Self::Failed(_) | Self::Unreachable => Fault::Failed,
        });
        self
    }
}

#[cfg(feature = "ssr")]
fn set_status(fault: Fault) {
    if let Some(response) = leptos::prelude::use_context::<leptos_axum::ResponseOptions>() {
        response.set_status(http::StatusCode::from_u16(fault as u16).unwrap_or_default());
    }
}

#[cfg(feature = "ssr")]
impl From<service::Error> for Failure {
    fn from(error: service::Error) -> Self {
        set_status(error.fault());
        match &error {
            service::Error::NotSignedIn => Self::SignedOut,
            service::Error::Outdated => Self::Outdated(error.told()),
            error if error.is_missing() => Self::Missing(error.told()),
            error if error.is_conflict() => Self::Conflict(error.told()),
            error if error.is_refusal() => Self::Refused(error.told()),
            error => Self::Failed(error.told()),
        }
    }
}

#[cfg(feature = "ssr")]
fn visit() -> Result<Visit, Failure> {
    Visit::current().ok_or(Failure::Unreachable)
}

/// The service, and whom this request is for, who has signed in.
#[cfg(feature = "ssr")]
fn door() -> Result<(service::Service, service::Actor), Failure> {
    let Visit { service, actor, .. } = visit()?;
    actor.needs(engine::access::Role::Viewer)?;
    Ok((service, actor))
}

/// The same, looking at the moment that a page's address names, if it names one.
#[cfg(feature = "ssr")]
async fn door_as_of(moment: &str) -> Result<(service::Service, service::Actor), Failure> {
    let (service, actor) = door()?;
    let moment = (!moment.is_empty())
        .then(|| moment.parse::<engine::history::AsOf>())
        .transpose();
    let moment = moment.map_err(|error| Failure::Refused(error.to_string()).answered())?;
    let actor = service.as_of(actor, moment).await?;
    Ok((service, actor))
}
