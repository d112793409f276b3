//! One file definition as text, with its mistake marked at its line.

use std::time::Duration;

use engine::definition::Input;
use leptos::prelude::*;

use crate::calls::Failure;
use crate::calls::tables::{input_from_yaml, input_to_yaml};
use crate::parts::{Alert, Followed, FormDialog, spawn_while, task};

#[component]
pub fn InputEditor(
    title: String,
    /// A definition, or the text for a new one.
    start: Result<Input, &'static str>,
    on_apply: Callback<Input>,
    on_close: Callback<()>,
) -> impl IntoView {
    let text = RwSignal::new(start.as_ref().err().map(|own| (*own).to_owned()));
    let (failure, is_edited) = (RwSignal::new(None), RwSignal::new(false));
    if let Ok(input) = start {
        spawn_while(text, async move {
            match input_to_yaml(input).await {
                Ok(yaml) => text.set(Some(yaml)),
                Err(own) => failure.set(Some(own.to_string())),
            }
        });
    }
    let mistake = Followed::default();
    mistake.follow(
        Duration::from_millis(300),
        move || text.get(),
        async |yaml| input_from_yaml(yaml).await.ok()?.err(),
    );
    let submit =
        task(
            async move || match input_from_yaml(text.get().unwrap_or_default()).await? {
                Ok(input) => {
                    on_apply.run(input);
                    Ok(())
                }
                Err(own) => {
                    mistake.last.set(Some(own));
                    Err(Failure::Refused(
                        "Mend the mistake first. Nothing is applied.".to_owned(),
                    ))
                }
            },
        );
    let lines = Memo::new(move |_| text.get().unwrap_or_default().split('\n').count());
    let number = move |line: usize| {
        view! {
            <span class:wrong=move || {
                mistake.last.get().is_some_and(|own| own.1 == Some(line))
            }>{line}</span>
        }
    };
    view! {
        <FormDialog title button="Apply" submit on_close is_edited>
            <div class="numbered">
                <div aria-hidden="true">{move || (1..=lines.get()).map(number).collect_view()}</div>
                <textarea
                    aria-label="File definition"
                    aria-invalid=move || mistake.last.read().is_some().to_string()
                    spellcheck="false"
                    wrap="off"
                    rows=move || lines.get() + 1
                    prop:value=move || text.get().unwrap_or_default()
                    on:input:target=move |event| {
text.set(Some(event.target().value()));
is_edited.set(true);
}
                />
            </div>
            <Alert message=Signal::derive(move || {
                failure.get().or(mistake.last.get().map(|own| own.0))
            }) />
        </FormDialog>
    }
    .into_any()
}
