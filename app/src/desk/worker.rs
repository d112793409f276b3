//! The worker that reads the dropped file, so that the page never freezes.

use std::cell::RefCell;
use std::collections::VecDeque;

use engine::notes::{Note, NoteCode};
use engine::preview::{Opened, Request};
use futures::channel::oneshot;
use leptos::prelude::document;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::served;
use crate::calls::Failure;

/// The bytes of a file whose cells may no longer fit the 4 GB that wasm can have.
const LARGEST: f64 = 100e6;

pub type Answer<T> = Result<T, Box<Note>>;

/// A running worker, which replies to each message in order.
struct Running {
    worker: Worker,
    waiting: VecDeque<oneshot::Sender<String>>,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

/// Starts the worker and fetches the loader's page ahead of a file, since both take a moment.
pub fn warm_up() {
    RUNNING.with_borrow_mut(|running| {
        if running.is_none() {
            crate::pages::fetch_ahead();
            *running = start();
        }
    });
}

/// Ends the worker, which frees its memory. Whatever waits on it goes to the server.
pub fn end() {
    if let Some(running) = RUNNING.take() {
        running.worker.terminate();
    }
}

/// `None` for a file that is too much for the browser, and whose worker has then ended.
pub async fn open(file: &Blob) -> Option<Answer<Opened>> {
    if file.size() > LARGEST {
        end();
        return None;
    }
    warm_up();
    Some(parsed(Ok(send(file).await?)))
}

pub async fn open_on_server() -> Answer<Opened> {
    parsed(served::opened().await)
}

pub async fn ask<T: DeserializeOwned>(request: &Request) -> Answer<T> {
    parsed(served::answer(request, async |json| send(&json.into()).await).await)
}

fn parsed<T: DeserializeOwned>(reply: Result<String, Failure>) -> Answer<T> {
    let answer = reply.map_err(|own| own.to_string());
    let answer = answer.and_then(|json| serde_json::from_str(&json).map_err(|own| own.to_string()));
    answer.unwrap_or_else(|message| Err(Note::new(NoteCode::UnreadableFile, message).into()))
}

/// `None` where there is no worker, or it ends before it replies.
async fn send(message: &JsValue) -> Option<String> {
    let (sender, reply) = oneshot::channel();
    RUNNING.with_borrow_mut(|running| {
        let running = running.as_mut()?;
        running.worker.post_message(message).ok()?;
        running.waiting.push_back(sender);
        Some(())
    })?;
    reply.await.ok()
}

fn start() -> Option<Running> {
    let assets = document()
        .document_element()?
        .get_attribute("data-assets")?;
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options(&format!("{assets}/start-worker.js"), &options).ok()?;
    // Anything but a text says that the worker has crashed.
    let listener = Closure::<dyn Fn(MessageEvent)>::new(|event: MessageEvent| {
        let Some(reply) = event.data().as_string() else {
            return end();
        };
        let sender = RUNNING.with_borrow_mut(|running| running.as_mut()?.waiting.pop_front());
        sender.map(|sender| sender.send(reply));
    });
    let listener = listener.into_js_value();
    worker.set_onmessage(Some(listener.unchecked_ref()));
    worker.set_onerror(Some(listener.unchecked_ref()));
    Some(Running {
        worker,
        waiting: VecDeque::new(),
    })
}
