//! A file, wherever it is, as a stream for the thread that reads it.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::SystemTime;

use bytes::{Buf, Bytes};
use engine::catalog::FileHash;
use engine::tables::Source;
use store::{Store, files};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use crate::{Error, Result, Service};

/// A file to preview or load.
#[derive(Clone)]
pub enum File {
    Content(Bytes),
    /// A file on this machine, which may be a temporary one that goes with its last handle.
    Disk(Arc<dyn AsRef<Path> + Send + Sync>),
    /// A file that has been sent ahead.
    Draft(FileHash),
}

/// For any but a draft, which takes a database to read.
impl Source for File {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        match self {
            Self::Content(content) => Ok(Box::new(&content[..])),
            Self::Disk(path) => Ok(Box::new(std::fs::File::open(&**path)?)),
            Self::Draft(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}

impl File {
    /// What changes when a file on disk is written to.
    fn stamp(&self) -> io::Result<Option<(u64, SystemTime)>> {
        let Self::Disk(path) = self else {
            return Ok(None);
        };
        let about = std::fs::metadata(&**path)?;
        Ok(Some((about.len(), about.modified()?)))
    }
}

pub(crate) struct Stream {
    file: File,
    size: u64,
    stamp: Option<(u64, SystemTime)>,
    store: Arc<Store>,
    runtime: Handle,
    /// How far the latest pass has come.
    position: AtomicU64,
    is_stopped: AtomicBool,
}

/// Once this is dropped, whatever still reads the file fails at its next read.
pub(crate) struct Reading(Arc<Stream>);

impl Drop for Reading {
    fn drop(&mut self) {
        self.0.is_stopped.store(true, Relaxed);
    }
}

impl Reading {
    pub fn size(&self) -> u64 {
        self.0.size
    }

    pub fn position(&self) -> u64 {
        self.0.position.load(Relaxed)
    }

    /// Starts work on the file, on a thread of its own.
    pub fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Stream) -> T + Send + 'static,
    ) -> tokio::task::JoinHandle<T> {
        let stream = self.0.clone();
        spawn_blocking(move || work(&stream))
    }

    /// What was loaded must be what was kept.
    pub fn check_unchanged(&self) -> Result<()> {
        match self.0.file.stamp()? == self.0.stamp {
            true => Ok(()),
            false => Err(Error::WrongSetting(
                "The file changed while it was read. Load it once it is whole.".to_owned(),
            )),
        }
    }

    pub async fn whole(&self) -> Result<Bytes> {
        if let File::Content(content) = &self.0.file {
            return Ok(content.clone());
        }
        let read = self.start(|stream| {
            let mut content = Vec::with_capacity(usize::try_from(stream.size).unwrap_or_default());
            stream.open()?.read_to_end(&mut content).map(|_| content)
        });
        Ok(read.await?.map_err(failure)?.into())
    }
}

/// A reader's error as what it was at first.
pub(crate) fn failure(error: io::Error) -> Error {
    error
        .downcast::<store::Error>()
        .map_or_else(Error::Output, Error::Store)
}

impl Service {
    pub(crate) async fn reading(&self, file: &File) -> Result<Reading> {
        let stamp = file.stamp()?;
        let size = match file {
            File::Content(content) => content.len() as u64,
            File::Disk(_) => stamp.map_or(0, |own| own.0),
            File::Draft(hash) => files::size(self.store.connection(), hash)
                .await?
                .ok_or(Error::DraftExpired)?,
        };
        let (file, store, runtime) = (file.clone(), self.store.clone(), Handle::current());
        Ok(Reading(Arc::new(Stream {
            file,
            size,
            stamp,
            store,
            runtime,
            position: 0.into(),
            is_stopped: false.into(),
        })))
    }
}

impl Source for Stream {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        let inner: Box<dyn Read> = match &self.file {
            File::Draft(hash) => Box::new(Kept {
                stream: self,
                hash,
                offset: 0,
                part: Bytes::new(),
            }),
            file => file.open()?,
        };
        self.position.store(0, Relaxed);
        Ok(Box::new(Followed {
            stream: self,
            inner,
        }))
    }
}

struct Followed<'a> {
    stream: &'a Stream,
    inner: Box<dyn Read + 'a>,
}

impl Read for Followed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.stream.is_stopped.load(Relaxed) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let count = self.inner.read(buffer)?;
        self.stream.position.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

struct Kept<'a> {
    stream: &'a Stream,
    hash: &'a FileHash,
    offset: u64,
    part: Bytes,
}

impl Read for Kept<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.part.is_empty() && self.offset < self.stream.size {
            let part = files::part(self.stream.store.connection(), self.hash, self.offset);
            self.part = self
                .stream
                .runtime
                .block_on(part)
                .map_err(io::Error::other)?;
            self.offset += self.part.len() as u64;
        }
        (&mut self.part).reader().read(buffer)
    }
}
