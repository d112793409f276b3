//! Restricting a loader to chosen people.

use engine::access::{Restriction, Role};
use leptos::prelude::*;

use super::editor::Editor;
use crate::calls::{self, Failure};
use crate::me::{Me, Only};
use crate::parts::{Alert, Bound, Check, FormDialog, choice, follow, task};

#[component]
pub fn Access(on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let code = move || editor.definition.get_untracked().code;
    let (is_restricted, chosen) = (RwSignal::new(false), RwSignal::new(Vec::new()));
    let find = async move |code| {
        let found = calls::access::find_restriction(code).await;
        Some(found.map(|(restriction, people): (Restriction, _)| {
            is_restricted.set(restriction.is_some());
            chosen.set(restriction.unwrap_or_default());
            people
        }))
    };
    let people = follow(move || Some(code()), find).last;
    let submit = task(async move || {
        people.get().unwrap_or(Err(Failure::Unreachable))?;
        calls::access::restrict(code(), is_restricted.get().then(|| chosen.get())).await?;
        editor.is_restricted.set(is_restricted.get());
        Ok(())
    });
    let person = move |(name, role): (String, Role)| {
        let (label, own) = (format!("{name} ({})", role.name()), name.clone());
        let is_fixed = role == Role::Administrator || name == Me::get().name;
        let tick = move |is_ticked: bool| {
            chosen.write().retain(|own| *own != name);
            chosen.write().extend(is_ticked.then(|| name.clone()));
        };
        let value = Bound::new(move || is_fixed || chosen.read().contains(&own), tick);
        view! { <fieldset class="bare" disabled=is_fixed><Check label value /></fieldset> }
    };
    let form = move |people: Vec<_>| {
        let ways = [
            (false, "Everyone who has signed in"),
            (true, "Only chosen people"),
        ];
        view! {
            {choice("Who sees it", Bound::of(is_restricted), ways)}
            <div class="chosen" hidden=move || !is_restricted.get()>
                {people.into_iter().map(person).collect_view()}
            </div>
        }
    };
    view! {
        <FormDialog title="Access to this loader" button="Save access" submit on_close>
            <Alert message=Signal::derive(move || Some(people.get()?.err()?.to_string())) />
            {move || people.get().and_then(Result::ok).map(|own| untrack(|| form(own)))}
            <p class="hint">
                "Others do not see a restricted loader, its loads and files, or any record that it \
                 feeds: not on pages, in series, by the API or in SQL."
            </p>
            <Only role=Role::Administrator>
                <a href="/people" target="_blank">"Invite someone"</a>
            </Only>
        </FormDialog>
    }
    .into_any()
}
