//! A file on its way in. It goes with its connection unless the client closes it.

use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use engine::read::ReadError;
use engine::tables::MAX_STREAMED_SIZE;
use service::File;
use tempfile::NamedTempFile;

/// The block that OpenSSH and paramiko write in.
const USUAL_BLOCK: u64 = 32_768;

pub struct Upload {
    pub name: String,
    /// Where its last byte stands.
    pub size: u64,
    file: NamedTempFile,
    /// The size that the client named as it opened it. Few do.
    declared: Option<u64>,
    written: u64,
    largest_write: u64,
    has_failed: bool,
}

impl Upload {
    pub fn new(name: &str, declared: Option<u64>) -> io::Result<Self> {
        let (name, declared) = (name.to_owned(), declared.filter(|own| *own > 0));
        Ok(Self {
            name,
            size: 0,
            file: NamedTempFile::new()?,
            declared,
            written: 0,
            largest_write: 0,
            has_failed: false,
        })
    }

    pub fn write(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let count = bytes.len() as u64;
        let written = match offset.saturating_add(count) > MAX_STREAMED_SIZE {
            true => Err(io::Error::other(ReadError::TooLargeToStream)),
            false => {
                tokio::task::block_in_place(|| self.file.as_file().write_all_at(bytes, offset))
            }
        };
        self.has_failed |= written.is_err();
        written?;
        (self.size, self.written) = (self.size.max(offset + count), self.written + count);
        self.largest_write = self.largest_write.max(count);
        Ok(())
    }

    /// The file, and whether it may be cut off. `None` if part of it is surely missing.
    ///
    /// A client that is interrupted, and not killed, closes the file as if it were done. All that
    /// tells the two apart is that it has then sent nothing but whole blocks.
    pub fn close(self) -> Option<(File, bool)> {
        let block = self.largest_write;
        let is_in_blocks = self.size.is_multiple_of(block)
            && (block == USUAL_BLOCK || self.size > block && block >= 4096);
        let is_whole = !self.has_failed
            && self.written >= self.size
            && self.declared.is_none_or(|own| own <= self.size);
        is_whole.then(|| {
            (
                File::Disk(Arc::new(self.file)),
                is_in_blocks && self.declared.is_none(),
            )
        })
    }
}
