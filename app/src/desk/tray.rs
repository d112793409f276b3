//! Files for a table loader or a source. They may be too large for a browser, so they go straight
//! to the server, which previews them.

use engine::catalog::FileHash;
use engine::read::ReadError;
use engine::tables::MAX_STREAMED_SIZE;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{CONTENT, Desk, State, send};
use crate::calls::Failure;

#[derive(Clone, Debug, PartialEq)]
pub struct TrayFile {
    pub name: String,
    /// The file as the server holds it, once it has been sent.
    pub draft: Option<Result<FileHash, Failure>>,
}

impl Desk {
    pub fn fill_tray(self, files: Vec<(String, web_sys::Blob)>) {
        let turn = self.begin(State::Empty);
        self.tray.set(
            files
                .iter()
                .map(|own| TrayFile {
                    name: own.0.clone(),
                    draft: None,
                })
                .collect(),
        );
        spawn_local(async move {
            for (at, (_, content)) in files.into_iter().enumerate() {
                let sent = match content.size() > MAX_STREAMED_SIZE as f64 {
                    true => Err(Failure::Refused(ReadError::TooLargeToStream.to_string())),
                    false => send(Some(content)).await,
                };
                if self.turn.get_value() != turn {
                    return;
                }
                self.tray.write()[at].draft = Some(sent);
            }
        });
    }

    /// For a file that the worker has opened, and that turns out to be for a table.
    pub fn move_to_tray(self) {
        if let Some((file, content)) = untrack(|| self.file()).zip(CONTENT.take()) {
            super::worker::end();
            self.fill_tray(vec![(file.name, content)]);
        }
    }

    /// Each file of the tray with its name, once all are on the server.
    pub fn sent(self) -> Option<Vec<(FileHash, String)>> {
        let sent = |own: TrayFile| Some((own.draft?.ok()?, own.name));
        self.tray
            .get()
            .into_iter()
            .map(sent)
            .collect::<Option<Vec<_>>>()
            .filter(|own| !own.is_empty())
    }
}
