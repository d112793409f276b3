//! Files on their way in, and the plans made of them.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use engine::access::Role;
use engine::catalog::FileHash;
use engine::definition::Definition;
use engine::notes::Note;
use engine::plan::Plan;
use engine::read::{ReadError, Workbook};
use moka::future::Cache;
use store::{Transaction, files};
use tokio::task::spawn_blocking;

use crate::{Actor, Error, Result, Service};

/// A file to preview or load.
#[derive(Clone)]
pub enum File {
    Content(Bytes),
    /// A file that a page has sent ahead.
    Draft(FileHash),
}

/// A plan, or the problem that kept its file from being read.
pub(crate) type Planned = Result<Arc<Plan>, Box<Note>>;

/// The drafts read last, so that a pause in typing does not read its file again.
#[derive(Clone)]
pub(crate) struct Drafts {
    workbooks: Cache<FileHash, Result<Arc<Workbook>, ReadError>>,
}

impl Drafts {
    pub fn new() -> Self {
        let workbooks = Cache::builder()
            .max_capacity(4)
            .time_to_idle(Duration::from_secs(600));
        Self {
            workbooks: workbooks
                .eviction_policy(moka::policy::EvictionPolicy::lru())
                .build(),
        }
    }

    pub fn forget_all(&self) {
        self.workbooks.invalidate_all();
    }
}

impl Service {
    /// Keeps a dropped file for a day, or for good once it is loaded.
    pub async fn keep_draft(&self, actor: &Actor, content: Bytes) -> Result<FileHash> {
        actor.needs(Role::Uploader)?;
        let _turn = self.turns.previews.acquire().await;
        let (hash, transaction) = self.stage(actor, content).await?;
        transaction.commit().await?;
        self.expire_drafts().await?;
        Ok(hash)
    }

    pub async fn expire_drafts(&self) -> Result<()> {
        Ok(files::expire_drafts(self.store.connection()).await?)
    }

    /// Writes a file in a transaction that is still to be committed.
    pub(crate) async fn stage(
        &self,
        actor: &Actor,
        content: Bytes,
    ) -> Result<(FileHash, Transaction)> {
        let hashed = content.clone();
        let hash = spawn_blocking(move || files::hash(&hashed)).await?;
        let transaction = self.store.begin().await?;
        files::keep(&transaction, &hash, &content, actor.name()).await?;
        Ok((hash, transaction))
    }

    /// Plans from the file's own bytes. Nothing that a browser worked out is trusted.
    pub(crate) async fn plan(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
    ) -> Result<Planned> {
        let workbook = match file {
            File::Content(content) => open(content.clone()).await?,
            File::Draft(hash) => self.open_kept(hash).await?,
        };
        let (known, definition) = (
            self.known_records(actor, &definition.code).await?,
            definition.clone(),
        );
        let plan = move || {
            Ok(Arc::new(Plan::knowing(
                &*workbook.map_err(Note::from)?,
                &definition,
                &known,
            )))
        };
        Ok(spawn_blocking(plan).await?)
    }

    /// Fails for a draft that the actor has not sent, or that has expired.
    pub(crate) async fn check_sent(&self, actor: &Actor, file: &File) -> Result<()> {
        actor.needs(Role::Uploader)?;
        match file {
            File::Draft(hash)
                if !files::renew(self.store.connection(), hash, actor.name()).await? =>
            {
                Err(Error::DraftExpired)
            }
            _ => Ok(()),
        }
    }

    /// The caller has checked that the file is there, and for whom.
    pub(crate) async fn open_kept(
        &self,
        hash: &FileHash,
    ) -> Result<Result<Arc<Workbook>, ReadError>> {
        if let Some(workbook) = self.drafts.workbooks.get(hash).await {
            return Ok(workbook);
        }
        let content = files::content(self.store.connection(), hash).await?;
        let workbook = open(content.ok_or(Error::DraftExpired)?).await?;
        self.drafts
            .workbooks
            .insert(hash.clone(), workbook.clone())
            .await;
        Ok(workbook)
    }
}

async fn open(content: Bytes) -> Result<Result<Arc<Workbook>, ReadError>> {
    Ok(spawn_blocking(|| Workbook::open(content).map(Arc::new)).await?)
}
