//! The server in the worker's place, for a file that is too much for the browser.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use engine::catalog::FileHash;
use engine::preview::Request;
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared};

use crate::calls::{Failure, loads};
use crate::parts::sleep;

/// The seconds before each new try.
const PAUSES: [u64; 5] = [1, 2, 4, 8, 15];

type Draft = Shared<LocalBoxFuture<'static, Result<FileHash, Failure>>>;

/// What is known of the open file, whether or not the server is ever asked.
#[derive(Default)]
struct Served {
    draft: Option<Draft>,
    view: String,
    /// The last requests to know and to plan, which later answers depend on.
    context: [Option<String>; 2],
    /// It ends with the latest request, so that they are answered in order.
    latest: Option<oneshot::Receiver<()>>,
}

thread_local! {
    static SERVED: RefCell<Rc<RefCell<Served>>> = RefCell::default();
}

fn current() -> Rc<RefCell<Served>> {
    SERVED.with_borrow(Rc::clone)
}

pub fn forget() {
    SERVED.take();
}

/// Takes the sending of the open file, and gives it back.
pub fn expect(sending: impl Future<Output = Result<FileHash, Failure>> + 'static) -> Draft {
    let draft = sending.boxed_local().shared();
    current().borrow_mut().draft = Some(draft.clone());
    draft
}

/// Opens the file on the server, and tells it what the worker had been told.
async fn open(served: &RefCell<Served>, draft: &FileHash) -> Result<String, Failure> {
    let (view, context) = (
        js_sys::Math::random().to_string(),
        served.borrow().context.clone(),
    );
    let opened = loads::open(draft.clone(), view.clone()).await?;
    for request in context.into_iter().flatten() {
        loads::ask(draft.clone(), view.clone(), request).await?;
    }
    served.borrow_mut().view = view;
    Ok(opened)
}

/// Asks the worker's way, and where that gives nothing the server.
pub async fn answer(
    request: &Request,
    by_worker: impl AsyncFnOnce(&str) -> Option<String>,
) -> Result<String, Failure> {
    let (served, json) = (
        current(),
        serde_json::to_string(request).unwrap_or_default(),
    );
    let answer = match by_worker(&json).await {
        Some(answer) => answer,
        None => in_turn(&served, Some(&json)).await?,
    };
    match request {
        Request::Know(_) => served.borrow_mut().context[0] = Some(json),
        Request::Plan { .. } => served.borrow_mut().context[1] = Some(json),
        _ => {}
    }
    Ok(answer)
}

pub async fn opened() -> Result<String, Failure> {
    in_turn(&current(), None).await
}

/// With no request, it opens the file. A passing fault must not cost a large file's upload.
async fn in_turn(served: &Rc<RefCell<Served>>, request: Option<&str>) -> Result<String, Failure> {
    let (_running, latest) = oneshot::channel();
    let earlier = served.borrow_mut().latest.replace(latest);
    futures::future::OptionFuture::from(earlier).await;
    let mut pauses = PAUSES.into_iter();
    loop {
        let draft = served
            .borrow()
            .draft
            .clone()
            .filter(|_| Rc::ptr_eq(served, &current()));
        let draft = draft
            .ok_or_else(|| Failure::Missing("No file is open.".to_owned()))?
            .await?;
        match (ask(served, &draft, request).await, pauses.next()) {
            (Err(Failure::Unreachable | Failure::Failed(_)), Some(pause)) => {
                sleep(Duration::from_secs(pause)).await
            }
            (answer, _) => return answer,
        }
    }
}

async fn ask(
    served: &RefCell<Served>,
    draft: &FileHash,
    request: Option<&str>,
) -> Result<String, Failure> {
    let Some(request) = request else {
        return open(served, draft).await;
    };
    let ask = || {
        loads::ask(
            draft.clone(),
            served.borrow().view.clone(),
            request.to_owned(),
        )
    };
    if let Some(answer) = ask().await? {
        return Ok(answer);
    }
    open(served, draft).await?;
    let busy =
        || Failure::Failed("The server has too many large files open. Try again.".to_owned());
    ask().await?.ok_or_else(busy)
}
