//! Removing what is absent from a file.

use engine::changes::Kind;
use engine::wording::count;
use leptos::prelude::*;

use super::State;
use crate::calls::{self, Failure};
use crate::parts::{FormDialog, opener, task};

pub(super) fn buttons(state: State) -> impl IntoView {
    let is_offered = move || {
        state.on_removed.is_some()
            && state.shown_filter().kind.is_some_and(Kind::is_absent)
            && state.total() > 0
    };
    view! {
        <Show when=is_offered>
            <Show when=move || !state.chosen.read().is_empty()>
                {opener("", "Remove those ticked", move |on_close| dialog(state, false, on_close))}
            </Show>
            {opener("plain", "Remove all of these", move |on_close| dialog(state, true, on_close))}
        </Show>
    }
}

fn dialog(state: State, is_all: bool, on_close: Callback<()>) -> AnyView {
    let (filter, total) = (state.shown_filter(), state.total());
    let number = if is_all {
        total
    } else {
        state.chosen.read().len()
    };
    let title = match filter.kind {
        Some(Kind::AbsentRecord) => format!("Remove {}, with all events?", count(number, "record")),
        _ => format!("Remove {}?", count(number, "stored event")),
    };
    let submit = task(async move || {
        let subject = state.subject.get().ok_or(Failure::Unreachable)?;
        match is_all {
            true => calls::history::remove_absent(subject, filter.clone(), total).await?,
            false => calls::history::remove(state.chosen.get()).await?,
        };
        on_close.run(());
        state.on_removed.into_iter().for_each(|own| own.run(()));
        state.narrow(|_| ());
        Ok(())
    });
    view! {
        <FormDialog title button="Remove" danger=true submit on_close>
            <p>"They go now, whether or not you load the file. It is a load that you can undo."</p>
        </FormDialog>
    }
    .into_any()
}
