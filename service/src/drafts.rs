//! Files on their way in, and the plans made of them.

use std::hash::Hash;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use engine::access::Role;
use engine::catalog::FileHash;
use engine::definition::Definition;
use engine::notes::Note;
use engine::plan::Plan;
use engine::read::{MAX_FILE_SIZE, ReadError, Workbook};
use engine::tables::{MAX_STREAMED_SIZE, Source};
use moka::future::Cache;
use store::{Transaction, files};
use tokio::task::spawn_blocking;

use crate::sessions::Viewed;
use crate::{Actor, Error, File, LoadRequest, Result, Service};

/// A plan, or the problem that kept its file from being read.
pub(crate) type Planned = Result<Arc<Plan>, Box<Note>>;

/// The drafts read last, so that a pause in typing does not read its file again.
#[derive(Clone)]
pub(crate) struct Drafts {
    workbooks: Cache<FileHash, Result<Arc<Workbook>, ReadError>>,
    /// By who looks at which.
    pub sessions: Cache<(String, FileHash), Viewed>,
}

fn latest<Key: Hash + Eq + Send + Sync + 'static, Value: Clone + Send + Sync + 'static>()
-> Cache<Key, Value> {
    let cache = Cache::builder()
        .max_capacity(4)
        .time_to_idle(Duration::from_mins(10));
    cache
        .eviction_policy(moka::policy::EvictionPolicy::lru())
        .build()
}

impl Drafts {
    pub fn new() -> Self {
        Self {
            workbooks: latest(),
            sessions: latest(),
        }
    }

    pub fn forget_all(&self) {
        self.workbooks.invalidate_all();
        self.sessions.invalidate_all();
    }
}

impl Service {
    /// Keeps a dropped file for a day, or for good once it is loaded.
    pub async fn keep_draft(&self, actor: &Actor, file: &File) -> Result<FileHash> {
        actor.needs(Role::Uploader)?;
        let _turn = self.turns.previews.acquire().await;
        self.keep_file(actor, file).await
    }

    pub(crate) async fn keep_file(&self, actor: &Actor, file: &File) -> Result<FileHash> {
        let (hash, staged) = self.stage(actor, file).await?;
        self.commit_staged(staged).await?;
        Ok(hash)
    }

    pub(crate) async fn commit_staged(&self, staged: Option<Transaction>) -> Result<()> {
        let Some(transaction) = staged else {
            return Ok(());
        };
        transaction.commit().await?;
        self.expire_drafts().await
    }

    pub async fn expire_drafts(&self) -> Result<()> {
        Ok(files::expire_drafts(self.store.connection()).await?)
    }

    /// A file's hash and its size.
    pub(crate) async fn hash(&self, file: &File) -> Result<(FileHash, u64)> {
        let reading = self.reading(file).await?;
        match file {
            File::Draft(hash) => Ok((hash.clone(), reading.size())),
            _ if reading.size() > MAX_STREAMED_SIZE => {
                Err(Error::WrongSetting(ReadError::TooLargeToStream.to_string()))
            }
            _ => Ok(reading
                .start(|source| files::hash(source.open()?))
                .await??),
        }
    }

    /// Writes a file that is no draft yet, in a transaction that is still to be committed.
    pub(crate) async fn stage(
        &self,
        actor: &Actor,
        file: &File,
    ) -> Result<(FileHash, Option<Transaction>)> {
        if let File::Draft(hash) = file {
            return Ok((hash.clone(), None));
        }
        let (reading, (hash, size)) = (self.reading(file).await?, self.hash(file).await?);
        let transaction = self.store.begin().await?;
        if files::keep(&transaction, &hash, size, actor.name()).await? {
            let (sender, mut chunks) = tokio::sync::mpsc::channel(2);
            let packing = reading.start(move |source| {
                let mut chunks = (0..).zip(files::chunks(source.open()?));
                chunks.try_for_each(|(at, own)| {
                    sender.blocking_send((at, own?)).map_err(io::Error::other)
                })
            });
            while let Some((position, chunk)) = chunks.recv().await {
                files::put(&transaction, &hash, position, chunk).await?;
            }
            packing.await??;
        }
        reading.check_unchanged()?;
        Ok((hash, Some(transaction)))
    }

    /// Plans from the file's own bytes. Nothing that a browser worked out is trusted.
    pub(crate) async fn plan(
        &self,
        actor: &Actor,
        file: &File,
        definition: &Definition,
    ) -> Result<Planned> {
        let workbook = self.workbook(file).await?;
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

    pub(crate) async fn workbook(&self, file: &File) -> Result<Result<Arc<Workbook>, ReadError>> {
        match file {
            File::Draft(hash) => self.open_kept(hash).await,
            other => self.open_workbook(other).await,
        }
    }

    pub(crate) async fn check_batch(&self, actor: &Actor, request: &LoadRequest) -> Result<()> {
        for file in request
            .batch
            .others
            .iter()
            .map(|own| &own.file)
            .chain([&request.file])
        {
            self.check_sent(actor, file).await?;
        }
        Ok(())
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
        let workbook = self.open_workbook(&File::Draft(hash.clone())).await?;
        self.drafts
            .workbooks
            .insert(hash.clone(), workbook.clone())
            .await;
        Ok(workbook)
    }

    async fn open_workbook(&self, file: &File) -> Result<Result<Arc<Workbook>, ReadError>> {
        let reading = self.reading(file).await?;
        if reading.size() > MAX_FILE_SIZE as u64 {
            return Ok(Err(ReadError::TooLarge));
        }
        let content = reading.whole().await?;
        Ok(spawn_blocking(|| Workbook::open(content).map(Arc::new)).await?)
    }
}
