use futures::FutureExt;
use futures::future::LocalBoxFuture;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::{Alert, Dialog, spawn_while};
use crate::calls::Failure;

/// What a dialog's button does.
pub type Task = Callback<(), LocalBoxFuture<'static, Result<(), Failure>>>;

pub fn task(work: impl AsyncFn() -> Result<(), Failure> + Clone + Send + Sync + 'static) -> Task {
    Callback::new(move |()| {
        let work = work.clone();
        async move { work().await }.boxed_local()
    })
}

/// Whether a form's task is running, why it last failed, and the handler that starts it.
pub fn submission(
    submit: Task,
    on_done: Callback<()>,
) -> (
    RwSignal<bool>,
    RwSignal<Option<String>>,
    impl Fn(SubmitEvent) + Copy,
) {
    let (is_busy, failure) = (RwSignal::new(false), RwSignal::new(None));
    let run = move |event: SubmitEvent| {
        event.prevent_default();
        is_busy.set(true);
        failure.set(None);
        let work = submit.run(());
        spawn_while(is_busy, async move {
            let done = work.await;
            is_busy.try_set(false);
            match done {
                Ok(()) => _ = on_done.try_run(()),
                Err(own) => _ = failure.try_set(Some(own.to_string())),
            }
        });
    };
    (is_busy, failure, run)
}

/// A dialog with one thing to do. If that fails it says why, and keeps what was typed.
#[component]
pub fn FormDialog(
    #[prop(into)] title: String,
    #[prop(into)] button: TextProp,
    /// Whether the button destroys something.
    #[prop(optional)]
    danger: bool,
    /// Whether it has work in it that Escape must not throw away.
    #[prop(optional, into)]
    is_edited: Signal<bool>,
    submit: Task,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let (is_busy, failure, run) = submission(submit, on_close);
    view! {
        // The server would finish what the page had given up on.
        <Dialog title on_close is_held=Signal::derive(move || is_busy.get() || is_edited.get())>
            <form on:submit=run>
                {children()}
                <Alert message=failure />
                <footer>
                    <button type="button" disabled=is_busy on:click=move |_| on_close.run(())>
                        "Cancel"
                    </button>
                    <button class=if danger { "danger" } else { "primary" } disabled=is_busy>
                        {move || button.get()}
                    </button>
                </footer>
            </form>
        </Dialog>
    }
    .into_any()
}

/// A button that opens a dialog, which is given the way to close it.
pub fn opener<View: IntoView + 'static>(
    class: &'static str,
    label: &'static str,
    dialog: impl Fn(Callback<()>) -> View + Send + 'static,
) -> AnyView {
    let is_open = RwSignal::new(false);
    let close = Callback::new(move |()| _ = is_open.try_set(false));
    view! {
        <button type="button" class=class on:click=move |_| is_open.set(true)>{label}</button>
        {move || is_open.get().then(|| untrack(|| dialog(close).into_any()))}
    }
    .into_any()
}

/// The same, for what only editors can do.
pub fn editors_opener<View: IntoView + 'static>(
    class: &'static str,
    label: &'static str,
    dialog: impl Fn(Callback<()>) -> View + Send + 'static,
) -> Option<AnyView> {
    crate::me::may_edit().then(|| opener(class, label, dialog))
}
