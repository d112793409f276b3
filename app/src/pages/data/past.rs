//! Data as it was, and how one event came to be what it is.

use engine::history::{Chosen, EventStep, FieldTrace};
use leptos::prelude::*;

use crate::calls;
use crate::me::may_edit;
use crate::parts::{
    Address, Alert, Bound, Dialog, FormDialog, Icon, Text, Time, follow, kept_cell, load_link,
    opener, submission, task, value_text,
};

/// The moment that the address names, or nothing for now.
pub fn as_of() -> Memo<String> {
    let address = Address::here();
    Memo::new(move |_| address.get("as_of"))
}

pub fn as_of_button() -> AnyView {
    let address = Address::here();
    opener("plain", "As of…", move |on_close| {
        let moment = RwSignal::new(address.get("as_of"));
        let submit = task(async move || {
            calls::data::series(Vec::new(), moment.get()).await?;
            address.go(address.with(&[("as_of", moment.get().trim()), ("page", "")]));
            Ok(())
        });
        view! {
            <FormDialog title="See the data as it was" button="Show it" submit on_close>
                <Text
                    label="A load's number, a date or a time"
                    value=Bound::of(moment)
                    placeholder="12, or 2026-03-31"
                />
            </FormDialog>
        }
    })
}

#[component]
pub fn PastBanner() -> impl IntoView {
    let (address, moment) = (Address::here(), as_of());
    move || {
        let moment = Some(moment.get()).filter(|own| !own.is_empty())?;
        let noun = moment.parse::<i32>().map_or("", |_| "load ");
        Some(view! {
            <div class="banner warning past">
                {Icon::Clock.view()}
                <p>{format!("This is the data as of {noun}{moment}.")}</p>
                <a href=move || address.with(&[("as_of", "")])>"Back to now"</a>
            </div>
        })
    }
}

#[component]
pub fn EventHistory(
    event: Chosen,
    on_change: Callback<()>,
    on_close: Callback<()>,
) -> impl IntoView {
    let title = format!("{}:{}:{}", event.record, event.list, event.event);
    let event = StoredValue::new(event);
    let steps = follow(
        move || Some(event.get_value()),
        async |own| Some(calls::history::event_history(own).await),
    )
    .last;
    let remove = task(async move || {
        calls::history::remove(vec![event.get_value()])
            .await
            .map(|_| on_change.run(()))
    });
    let (is_busy, failure, remove) = submission(remove, on_close);
    let message = Signal::derive(move || {
        failure
            .get()
            .or_else(|| Some(steps.get()?.err()?.to_string()))
    });
    let is_fixed = !may_edit() || !as_of().get_untracked().is_empty();
    view! {
        <Dialog title on_close>
            <ol class="steps">
                {move || Some(steps.get()?.ok()?.into_iter().map(step).collect_view())}
            </ol>
            <Alert message />
            <footer>
                <button autofocus on:click=move |_| on_close.run(())>"Close"</button>
                <form on:submit=remove hidden=is_fixed>
                    <button class="danger" disabled=is_busy title="As a load that you can undo">
                        "Remove this event"
                    </button>
                </form>
            </footer>
        </Dialog>
    }
    .into_any()
}

fn step(
    EventStep {
        load,
        origin,
        fields,
    }: EventStep,
) -> AnyView {
    let field = move |field: FieldTrace| {
        let inputs = field
            .inputs
            .iter()
            .map(|own| format!("{} is {}", own.0, value_text(&own.1)));
        let inputs = inputs.collect::<Vec<_>>().join(", ");
        let source = match field.expression {
            Some(expression) => view! { <code>{expression}</code> " " {inputs} }.into_any(),
            None => kept_cell(origin.unwrap_or_default(), field.place),
        };
        view! {
            <li>
                {field.name} " " <strong>{value_text(&field.value)}</strong>
                <span class="quiet">{source}</span>
            </li>
        }
    };
    view! {
        <li>
            <p class="quiet">
                {load_link(load.number)}
                {format!(" · {} · {} · ", load.title(), load.author)}
                <Time at=load.loaded_at />
            </p>
            <ul>
                {origin.is_none().then(|| view! { <li>"Removed"</li> })}
                {fields.into_iter().map(field).collect_view()}
            </ul>
        </li>
    }
    .into_any()
}
