//! The server in the worker's place, for a file that is too much for the browser.

use std::cell::RefCell;
use std::rc::Rc;

use engine::catalog::FileHash;
use engine::preview::Request;
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared};

use crate::calls::{Failure, loads};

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
    served.borrow_mut().view.clone_from(&view);
    let opened = loads::open(draft.clone(), view.clone()).await?;
    for request in context.into_iter().flatten() {
        loads::ask(draft.clone(), view.clone(), request).await?;
    }
    Ok(opened)
}

/// The way to the server for one request, or with none for the opening of the file.
pub struct Fallback {
    served: Rc<RefCell<Served>>,
    pub request: Option<String>,
}

impl Fallback {
    pub fn new(request: Option<&Request>) -> Self {
        let (served, json) = (
            current(),
            request.and_then(|own| serde_json::to_string(own).ok()),
        );
        match request {
            Some(Request::Know(_)) => served.borrow_mut().context[0].clone_from(&json),
            Some(Request::Plan { .. }) => served.borrow_mut().context[1].clone_from(&json),
            _ => {}
        }
        Self {
            served,
            request: json,
        }
    }

    pub async fn answer(self) -> Result<String, Failure> {
        let Self { served, request } = self;
        let (_running, latest) = oneshot::channel();
        let earlier = served.borrow_mut().latest.replace(latest);
        futures::future::OptionFuture::from(earlier).await;
        let draft = served
            .borrow()
            .draft
            .clone()
            .filter(|_| Rc::ptr_eq(&served, &current()));
        let draft = draft
            .ok_or_else(|| Failure::Missing("No file is open.".to_owned()))?
            .await?;
        let Some(request) = request else {
            return open(&served, &draft).await;
        };
        let ask = || loads::ask(draft.clone(), served.borrow().view.clone(), request.clone());
        if let Some(answer) = ask().await? {
            return Ok(answer);
        }
        open(&served, &draft).await?;
        let busy =
            || Failure::Failed("The server has too many large files open. Try again.".to_owned());
        ask().await?.ok_or_else(busy)
    }
}
