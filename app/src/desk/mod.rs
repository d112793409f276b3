//! The dropped file. It outlives the page that took it, so that Home can hand it to a loader.

mod dropping;
mod sample;
mod served;
mod tray;
pub mod worker;

use engine::catalog::FileHash;
use engine::preview::Opened;
use engine::read::{MAX_FILE_SIZE, ReadError};
use gloo_net::http::{Request, Response};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::dropping::{ChooseFile, DropAnywhere, DropArea};
use self::tray::TrayFile;
use crate::calls::Failure;

#[derive(Clone, Debug, PartialEq)]
pub struct OpenFile {
    /// Tells two drops of one name apart.
    pub turn: u32,
    pub name: String,
    pub opened: Opened,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Empty,
    /// With the file's name.
    Reading(String),
    Refused(String),
    Open(OpenFile),
}

#[derive(Clone, Copy)]
pub struct Desk {
    pub state: RwSignal<State>,
    /// The open file as the server holds it, once it has been sent.
    pub draft: RwSignal<Option<Result<FileHash, Failure>>>,
    pub tray: RwSignal<Vec<TrayFile>>,
    /// Whether the open screen takes every drop into the tray.
    pub takes_all: StoredValue<bool>,
    /// Counts drops, so that a late answer about an earlier file is ignored.
    turn: StoredValue<u32>,
}

thread_local! {
    static CONTENT: std::cell::RefCell<Option<web_sys::Blob>> = const {
        std::cell::RefCell::new(None)
    };
}

impl Desk {
    pub fn new() -> Self {
        Self {
            state: RwSignal::default(),
            draft: RwSignal::default(),
            tray: RwSignal::default(),
            takes_all: StoredValue::new(false),
            turn: StoredValue::new(0),
        }
    }

    pub fn file(self) -> Option<OpenFile> {
        match self.state.get() {
            State::Open(file) => Some(file),
            _ => None,
        }
    }

    pub fn sheets(self) -> Vec<String> {
        let file = self.file();
        file.map(|file| file.opened.sheets).unwrap_or_default()
    }

    pub fn hash(self) -> Option<FileHash> {
        self.draft.get()?.ok()
    }

    pub fn clear(self) {
        worker::end();
        CONTENT.set(None);
        self.begin(State::Empty);
    }

    pub fn refuse(self, message: String) {
        self.begin(State::Refused(message));
    }

    /// Reads a file in the worker and sends it to the server as a draft, or has the server read it.
    pub fn take(self, name: String, content: web_sys::Blob) {
        if content.size() > MAX_FILE_SIZE as f64 {
            return self.refuse(format!("{name}: {}", ReadError::TooLarge));
        }
        let turn = self.begin(State::Reading(name.clone()));
        spawn_local(async move {
            let opened = worker::open(&content).await;
            if self.turn.get_value() != turn {
                return;
            }
            if opened.as_ref().is_none_or(Result::is_ok) {
                CONTENT.set(Some(content));
                self.send();
            }
            let opened = match opened {
                Some(opened) => opened,
                None => worker::open_on_server().await,
            };
            match opened {
                _ if self.turn.get_value() != turn => {}
                Err(problem) => self.refuse(format!("{name}: {}", problem.message)),
                Ok(opened) => self.state.set(State::Open(OpenFile { turn, name, opened })),
            }
        });
    }

    /// Takes a file that the server has at a path, as if it had been dropped.
    pub fn take_from(self, path: String, name: String) {
        worker::warm_up();
        let turn = self.begin(State::Reading(name.clone()));
        let fetch = async move {
            let response = answered(Request::get(&path).build()).await?;
            content(response).await.ok_or(Failure::Unreachable)
        };
        spawn_local(async move {
            match fetch.await {
                _ if self.turn.get_value() != turn => {}
                Ok(content) => self.take(name, content),
                Err(failure) => self.refuse(failure.to_string()),
            }
        });
    }

    /// Sends the open file to the server, again if need be.
    pub fn send(self) {
        let turn = self.turn.get_value();
        self.draft.set(None);
        let sending = served::expect(send(CONTENT.with_borrow(Clone::clone)));
        spawn_local(async move {
            let sent = sending.await;
            if self.turn.get_value() == turn {
                self.draft.set(Some(sent));
            }
        });
    }

    fn begin(self, state: State) -> u32 {
        served::forget();
        self.turn.update_value(|turn| *turn += 1);
        self.draft.set(None);
        self.tray.set(Vec::new());
        self.state.set(state);
        self.turn.get_value()
    }
}

async fn send(content: Option<web_sys::Blob>) -> Result<FileHash, Failure> {
    let response = answered(Request::post("/api/v1/files").body(content)).await?;
    let answer: serde_json::Value = response.json().await.map_err(|_| Failure::Unreachable)?;
    Ok(FileHash(
        answer["draft"].as_str().unwrap_or_default().to_owned(),
    ))
}

/// The API's answer, unless that is a problem.
async fn answered(request: Result<Request, gloo_net::Error>) -> Result<Response, Failure> {
    let unreachable = |_| Failure::Unreachable;
    let response = request
        .map_err(unreachable)?
        .send()
        .await
        .map_err(unreachable)?;
    match response.status() {
        200..300 => Ok(response),
        401 => Err(Failure::SignedOut),
        _ => {
            let problem: serde_json::Value = response.json().await.map_err(unreachable)?;
            Err(Failure::Failed(
                problem["detail"].as_str().unwrap_or_default().to_owned(),
            ))
        }
    }
}

/// The bytes stay with the browser, since a program's memory never shrinks.
async fn content(response: Response) -> Option<web_sys::Blob> {
    let blob = web_sys::Response::from(response).blob().ok()?.await;
    blob.ok().map(Into::into)
}
