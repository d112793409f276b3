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

pub type Answer<T> = Result<T, Box<Note>>;

/// A running worker, which replies to each message in order.
struct Running {
    worker: Worker,
    waiting: VecDeque<oneshot::Sender<String>>,
}

thread_local! {
    static RUNNING: RefCell<Option<Running>> = const { RefCell::new(None) };
}

/// Starts the worker ahead of its first message, since it takes a moment to fetch.
pub fn warm_up() {
    RUNNING.with_borrow_mut(|running| {
        if running.is_none() {
            *running = start();
        }
    });
}

/// Ends the worker, which frees its memory and fails whatever waits on it.
pub fn end() {
    if let Some(running) = RUNNING.take() {
        running.worker.terminate();
    }
}

pub async fn open(file: &Blob) -> Answer<Opened> {
    warm_up();
    send(file).await
}

pub async fn ask<T: DeserializeOwned>(request: &Request) -> Answer<T> {
    send(&serde_json::to_string(request).unwrap_or_default().into()).await
}

async fn send<T: DeserializeOwned>(message: &JsValue) -> Answer<T> {
    let (sender, reply) = oneshot::channel();
    RUNNING.with_borrow_mut(|running| {
        let running = running.as_mut()?;
        running.worker.post_message(message).ok()?;
        running.waiting.push_back(sender);
        Some(())
    });
    let answer = reply.await.ok();
    let answer = answer.and_then(|json| serde_json::from_str(&json).ok());
    answer.unwrap_or_else(|| {
        let message = "The browser could not work through this file: it may be damaged, or too \
                       large for this computer's memory. Drop it again, or load it with the \
                       command sheetloom load.";
        Err(Note::new(NoteCode::UnreadableFile, message).into())
    })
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
