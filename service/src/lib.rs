//! What Sheetloom does. Pages, the API and commands are doors into this crate, and hold no logic.
//!
//! Every call takes the [`Actor`] that it is made for, and checks what they may do.

mod access;
mod alerts;
mod changes;
mod completed;
mod drafts;
mod editing;
mod error;
pub mod examples;
mod expecting;
pub mod export;
mod fetching;
mod graphs;
mod held;
mod history;
mod load;
mod loaders;
mod loads;
mod mixed_units;
mod operating;
mod outside;
mod planned;
mod preview;
mod purging;
mod reading;
mod records;
mod secrets;
mod series;
mod sessions;
pub mod sftp;
mod shared;
mod tables;
mod undoing;

use std::sync::Arc;

use store::Store;
pub use store::{Location, PrivatePostgres};
use tokio::sync::Semaphore;

pub use self::access::{Actor, Identity, SESSION_DAYS};

pub use self::error::{Error, Fault, Result};
pub use self::fetching::Turn;
pub use self::graphs::GraphFormat;
pub use self::load::{Consent, LoadRequest, Watch};
pub use self::loaders::SaveRequest;
pub use self::loads::Step;
pub use self::outside::{Outside, http_client};
pub use self::reading::File;
pub use self::tables::{Batch, Sent};

/// A handle that is cheap to clone.
#[derive(Clone)]
pub struct Service {
    store: Arc<Store>,
    drafts: drafts::Drafts,
    turns: Arc<Turns>,
    outside: Arc<Outside>,
}

/// Long work queues, so that it leaves memory and some of the 20 connections for short requests.
struct Turns {
    loads: Semaphore,
    previews: Semaphore,
    exports: Semaphore,
    passwords: Semaphore,
}

impl Service {
    pub async fn open(location: &Location) -> Result<Self> {
        let turns = Turns {
            loads: Semaphore::new(3),
            previews: Semaphore::new(3),
            exports: Semaphore::new(4),
            passwords: Semaphore::new(2),
        };
        Ok(Self {
            store: Arc::new(Store::open(location).await?),
            drafts: drafts::Drafts::new(),
            turns: turns.into(),
            outside: Arc::default(),
        })
    }

    /// Without this, it has no key for secrets, sends no email, and reaches only public hosts.
    pub fn with_outside(self, outside: Outside) -> Self {
        Self {
            outside: outside.into(),
            ..self
        }
    }

    pub async fn close(&self) {
        self.store.close().await;
    }
}

fn now() -> chrono::DateTime<chrono::Utc> {
    std::time::SystemTime::now().into()
}
