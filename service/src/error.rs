use engine::definition::Code;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Sign in first.")]
    NotSignedIn,
    #[error("The name or the password is wrong.")]
    WrongPassword,
    #[error("Too many passwords were tried for this name. Try again in {0} seconds.")]
    TooSoon(i32),
    #[error("{0}")]
    Forbidden(String),
    #[error("There is no loader with the code {0}.")]
    NoLoader(Code),
    #[error("There is no record with the _id {0}.")]
    NoRecord(String),
    /// What is not there, such as "series set PRICES".
    #[error("There is no {0}.")]
    Missing(String),
    #[error("This link was used already, or has expired. Ask an administrator for a new one.")]
    DeadLink,
    #[error("{0}")]
    WrongSetting(String),
    #[error("The dropped file is no longer on the server. Drop it again.")]
    DraftExpired,
    #[error("This idempotency key was used for another file or loader. Use a new one.")]
    KeyReused,
    #[error(
        "The stored data has changed since you looked, so nothing was saved. See the differences \
         as they are now."
    )]
    Outdated,
    #[error("The load was stopped, and nothing was saved.")]
    Stopped,
    #[error("The file could not be worked through, and nothing was saved: {0}")]
    Task(#[from] tokio::task::JoinError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Output(#[from] std::io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of error, each with the HTTP status that it is answered with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotSignedIn = 401,
    Forbidden = 403,
    Missing = 404,
    Conflict = 409,
    Refused = 422,
    TooMany = 429,
    Failed = 500,
    Unavailable = 503,
}

impl Error {
    pub fn fault(&self) -> Fault {
        use store::Error as Store;
        match self {
            Self::NotSignedIn | Self::WrongPassword => Fault::NotSignedIn,
            Self::TooSoon(_) => Fault::TooMany,
            Self::Forbidden(_)
            | Self::Store(
                Store::HiddenRecord(_) | Store::HiddenHistory(_) | Store::GraphHidden(_),
            ) => Fault::Forbidden,
            Self::NoLoader(_) | Self::NoRecord(_) | Self::Missing(_) | Self::DeadLink => {
                Fault::Missing
            }
            Self::KeyReused
            | Self::Outdated
            | Self::Stopped
            | Self::Store(
                Store::Conflict(_)
                | Store::CodeTaken(_)
                | Store::SharedConflict(_)
                | Store::SharedTaken(..),
            ) => Fault::Conflict,
            Self::WrongSetting(_) | Self::DraftExpired => Fault::Refused,
            Self::Store(error) if error.is_refusal() => Fault::Refused,
            Self::Store(error) if error.is_outage() => Fault::Unavailable,
            Self::Store(_) | Self::Task(_) | Self::Output(_) => Fault::Failed,
        }
    }

    pub fn is_missing(&self) -> bool {
        self.fault() == Fault::Missing
    }

    /// Whether someone else has saved the loader since it was opened.
    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Store(store::Error::Conflict(_)))
    }

    /// Whether the request was at fault, and not the server or the database.
    pub fn is_refusal(&self) -> bool {
        !matches!(self.fault(), Fault::Failed | Fault::Unavailable)
    }

    /// What to answer over a network. The cause of a failure may name tables, hosts or paths, so
    /// it goes to the log alone.
    pub fn told(&self) -> String {
        let message = match self.fault() {
            Fault::Unavailable => "The database does not answer. Try again in a moment.",
            Fault::Failed => "The server failed, and saved nothing. Its log has the cause.",
            _ => return self.to_string(),
        };
        tracing::error!(cause = %self, "A request failed");
        message.to_owned()
    }
}

pub(crate) fn refusal<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::WrongSetting(message.into()))
}
