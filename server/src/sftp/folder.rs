//! SFTP's requests, on a folder that is flat and that files only go into.

use std::collections::HashMap;

use russh_sftp::protocol::{
    Attrs, File, FileAttributes, Handle, Name, OpenFlags, Packet, SftpHandle, Status, StatusCode,
    Version,
};
use russh_sftp::server::{Handler, StatusReply};
use service::Fault;
use service::sftp::{Entry, Folder};

use super::upload::Upload;

const MOST_OPEN: usize = 32;
/// A listing is sent in parts, since clients refuse a long packet.
const LISTED_AT_ONCE: usize = 100;
/// The rename that may replace a file. Here every rename does.
const POSIX_RENAME: &str = "posix-rename@openssh.com";

type Reply<T> = Result<T, StatusReply>;

enum Open {
    Upload(Upload),
    /// What is still to be listed.
    Listing(Vec<Entry>),
}

pub struct Files {
    folder: Folder,
    open: HashMap<Vec<u8>, Open>,
    handles: u64,
}

fn refusal(error: service::Error) -> StatusReply {
    let code = match error.fault() {
        Fault::Missing => StatusCode::NoSuchFile,
        Fault::Forbidden => StatusCode::PermissionDenied,
        _ => StatusCode::Failure,
    };
    code.with_message(error.told())
}

fn failure(error: std::io::Error) -> StatusReply {
    StatusCode::Failure.with_message(
        error
            .into_inner()
            .map_or("The server cannot keep the file.".to_owned(), |own| {
                own.to_string()
            }),
    )
}

fn done(id: u32) -> Status {
    Status {
        id,
        status_code: StatusCode::Ok,
        error_message: "Ok".to_owned(),
        language_tag: "en".to_owned(),
    }
}

/// The name of the file at a path, or nothing for the folder itself. Above the folder is the
/// folder.
fn resolve(path: &str) -> Reply<&str> {
    let mut names = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    match names[..] {
        [] => Ok(""),
        [name] => Ok(name),
        _ => Err(StatusCode::NoSuchFile.with_message("There are no folders here. Put files in /.")),
    }
}

fn of_file(size: u64, time: Option<u32>) -> FileAttributes {
    FileAttributes {
        size: Some(size),
        permissions: Some(0o100_600),
        mtime: time,
        atime: time,
        ..FileAttributes::empty()
    }
}

fn of_entry(entry: &Entry) -> FileAttributes {
    of_file(entry.size, entry.time.timestamp().try_into().ok())
}

/// Takes a text off a request: its length in four bytes, and then itself.
fn take_text<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (text, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    *bytes = rest;
    str::from_utf8(text).ok()
}

impl Files {
    pub fn new(folder: Folder) -> Self {
        Self {
            folder,
            open: HashMap::new(),
            handles: 0,
        }
    }

    fn hold(&mut self, id: u32, open: Open) -> Reply<Handle> {
        if self.open.len() >= MOST_OPEN {
            return Err(
                StatusCode::Failure.with_message(format!("The limit is {MOST_OPEN} open files."))
            );
        }
        self.handles += 1;
        self.open.insert(self.handles.to_string().into(), open);
        Ok(Handle {
            id,
            handle: self.handles.to_string().into(),
        })
    }

    fn upload(&mut self, handle: &SftpHandle) -> Reply<&mut Upload> {
        match self.open.get_mut(handle.as_bytes()) {
            Some(Open::Upload(upload)) => Ok(upload),
            _ => Err(StatusCode::Failure.into()),
        }
    }

    fn upload_named(&mut self, name: &str) -> Option<&mut Upload> {
        self.open.values_mut().find_map(|own| match own {
            Open::Upload(upload) if upload.name == name => Some(upload),
            _ => None,
        })
    }
}

impl Handler for Files {
    type Error = StatusReply;

    fn unimplemented(&self) -> StatusReply {
        StatusCode::OpUnsupported.with_message("Here files can only be put, renamed and listed.")
    }

    async fn init(&mut self, _: u32, _: HashMap<String, String>) -> Reply<Version> {
        Ok(Version {
            extensions: [(POSIX_RENAME.to_owned(), "1".to_owned())].into(),
            ..Version::new()
        })
    }

    async fn realpath(&mut self, id: u32, path: String) -> Reply<Name> {
        Ok(Name {
            id,
            files: vec![File::dummy(format!("/{}", resolve(&path)?))],
        })
    }

    async fn open(
        &mut self,
        id: u32,
        path: String,
        flags: OpenFlags,
        attributes: FileAttributes,
    ) -> Reply<Handle> {
        let name = resolve(&path)?;
        if name.is_empty() || !flags.contains(OpenFlags::WRITE) || flags.contains(OpenFlags::APPEND)
        {
            return Err(StatusCode::PermissionDenied
                .with_message("Here a file can only be written, from its start."));
        }
        self.hold(
            id,
            Open::Upload(Upload::new(name, attributes.size).map_err(failure)?),
        )
    }

    async fn write(
        &mut self,
        id: u32,
        handle: SftpHandle,
        offset: u64,
        bytes: Vec<u8>,
    ) -> Reply<Status> {
        self.upload(&handle)?
            .write(offset, &bytes)
            .map_err(failure)?;
        Ok(done(id))
    }

    async fn close(&mut self, id: u32, handle: SftpHandle) -> Reply<Status> {
        if let Some(Open::Upload(upload)) = self.open.remove(handle.as_bytes()) {
            let name = upload.name.clone();
            let missing =
                || StatusCode::Failure.with_message("Part of the file is missing. Send it whole.");
            let (file, may_be_cut) = upload.close().ok_or_else(missing)?;
            self.folder
                .deliver(&name, &file, may_be_cut)
                .await
                .map_err(refusal)?;
        }
        Ok(done(id))
    }

    async fn stat(&mut self, id: u32, path: String) -> Reply<Attrs> {
        let attrs = match resolve(&path)? {
            "" => FileAttributes {
                permissions: Some(0o040_700),
                ..of_file(0, None)
            },
            name => match self.upload_named(name).map(|own| own.size) {
                Some(size) => of_file(size, None),
                None => {
                    let entries = self.folder.entries().await.map_err(refusal)?;
                    of_entry(
                        entries
                            .iter()
                            .find(|own| own.name == name)
                            .ok_or(StatusCode::NoSuchFile)?,
                    )
                }
            },
        };
        Ok(Attrs { id, attrs })
    }

    async fn lstat(&mut self, id: u32, path: String) -> Reply<Attrs> {
        self.stat(id, path).await
    }

    async fn fstat(&mut self, id: u32, handle: SftpHandle) -> Reply<Attrs> {
        Ok(Attrs {
            id,
            attrs: of_file(self.upload(&handle)?.size, None),
        })
    }

    /// Times and modes mean nothing here, and clients give up if they are refused.
    async fn setstat(&mut self, id: u32, _: String, _: FileAttributes) -> Reply<Status> {
        Ok(done(id))
    }

    async fn fsetstat(&mut self, id: u32, _: SftpHandle, _: FileAttributes) -> Reply<Status> {
        Ok(done(id))
    }

    async fn opendir(&mut self, id: u32, path: String) -> Reply<Handle> {
        if !resolve(&path)?.is_empty() {
            return Err(StatusCode::NoSuchFile.into());
        }
        let entries = self.folder.entries().await.map_err(refusal)?;
        self.hold(id, Open::Listing(entries))
    }

    async fn readdir(&mut self, id: u32, handle: SftpHandle) -> Reply<Name> {
        match self.open.get_mut(handle.as_bytes()) {
            Some(Open::Listing(entries)) if !entries.is_empty() => {
                let part = entries.drain(..entries.len().min(LISTED_AT_ONCE));
                Ok(Name {
                    id,
                    files: part
                        .map(|own| File::new(&own.name, of_entry(&own)))
                        .collect(),
                })
            }
            _ => Err(StatusCode::Eof.into()),
        }
    }

    async fn remove(&mut self, id: u32, path: String) -> Reply<Status> {
        self.folder.remove(resolve(&path)?).await.map_err(refusal)?;
        Ok(done(id))
    }

    async fn rename(&mut self, id: u32, old: String, new: String) -> Reply<Status> {
        let (old, new) = (resolve(&old)?, resolve(&new)?);
        match self.upload_named(old) {
            Some(upload) => upload.name = new.to_owned(),
            None => self.folder.rename(old, new).await.map_err(refusal)?,
        }
        Ok(done(id))
    }

    async fn extended(&mut self, id: u32, request: String, data: Vec<u8>) -> Reply<Packet> {
        let mut rest = &data[..];
        match take_text(&mut rest)
            .zip(take_text(&mut rest))
            .filter(|_| request == POSIX_RENAME)
        {
            Some((old, new)) => Ok(self
                .rename(id, old.to_owned(), new.to_owned())
                .await?
                .into()),
            None => Err(self.unimplemented()),
        }
    }
}
