use engine::access::Role;
use leptos::prelude::*;

use super::access::Access;
use super::editor::Editor;
use super::loading::{Activity, LoadButton};
use super::saving::{Conflict, SaveDialog};
use super::sftp::Sftp;
use super::yaml::Yaml;
use crate::calls;
use crate::me::{Only, may_edit};
use crate::pages::loader_dialogs::{DeleteLoader, NewLoader};
use crate::parts::{Address, Restricted, editors_opener, opener};

#[component]
pub fn Header() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let version = Memo::new(move |_| Some(editor.saved.read().as_ref()?.1));
    let is_saving = RwSignal::new(false);
    let save = move |_| {
        if version.get().is_some() {
            return is_saving.set(true);
        }
        // A first version has no change to show or comment on.
        editor.activity.set(Activity::Saving);
        editor.spawn(async move {
            let saved = editor.save(editor.definition.get(), String::new()).await;
            editor.activity.set(
                saved.map_or_else(|own| Activity::Failed(own.to_string()), |()| Activity::None),
            );
        });
    };
    let shows_versions = move || address.get("view") == "versions";
    let versions = move || {
        address.with(&[
            ("view", if shows_versions() { "" } else { "versions" }),
            ("from", ""),
            ("to", ""),
        ])
    };
    view! {
        <header class="page-head">
            <div class="identity">
                <h1>{move || editor.definition.read().title().to_owned()}</h1>
                <code>{move || editor.definition.read().code.to_string()}</code>
                {move || version.get().map(|own| view! {
                    <span class="badge">{format!("v{own}")}</span>
                })}
                <Show when=move || editor.is_restricted.get()><Restricted /></Show>
                <Show when=move || editor.is_unsaved()>
                    <span class="badge unsaved">"unsaved"</span>
                </Show>
            </div>
            <Show when=move || version.get().is_some() && may_edit()>
                <SavedActions />
                <a
                    class="button plain"
                    href=versions
                    aria-current=move || shows_versions().then_some("true")
                >
                    "Versions"
                </a>
            </Show>
            {editors_opener("plain", "YAML", |on_close| view! { <Yaml on_close /> })}
            <Only role=Role::Editor>
                <button
                    disabled=move || editor.activity.read().is_running() || !editor.is_unsaved()
                    on:click=save
                >
                    "Save"
                </button>
            </Only>
            <Only role=Role::Uploader><LoadButton /></Only>
        </header>
        {move || is_saving.get().then(|| untrack(|| view! {
            <SaveDialog on_close=Callback::new(move |()| is_saving.set(false)) />
        }))}
        {move || editor.conflict.get().map(|comment| view! { <Conflict comment /> })}
    }
    .into_any()
}

/// What can be done only to a loader that is saved.
#[component]
fn SavedActions() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let discard = move |_| {
        let question = "Discard your changes, and go back to the saved loader?";
        if let Some((saved, version)) = editor.saved.get()
            && window().confirm_with_message(question) == Ok(true)
        {
            editor.reset(saved, version);
        }
    };
    let on_deleted = move |is_whole: bool| {
        if is_whole {
            return address.go("/loaders".to_owned());
        }
        editor.spawn(async move {
            match calls::loaders::find(editor.definition.get().code).await {
                Ok(saved) => {
                    // Edits that are not saved stay on the screen, without the deleted version's.
                    let (edited, deleted) = (editor.definition.get(), editor.saved.get());
                    let kept = deleted.map(|own| edited.merged(&saved.definition, &own.0));
                    editor.reset(saved.definition, saved.version);
                    kept.into_iter().for_each(|own| editor.definition.set(own));
                }
                Err(failure) => editor.activity.set(Activity::Failed(failure.to_string())),
            }
        });
    };
    let delete = move |on_close| {
        let (saved, version) = editor.saved.get()?;
        let name = saved.title().to_owned();
        Some(view! { <DeleteLoader code=saved.code name version on_close on_deleted /> })
    };
    view! {
        <Show when=move || editor.is_unsaved()>
            <button class="plain" on:click=discard>"Discard changes"</button>
        </Show>
        {opener("plain", "Delete", delete)}
        {opener("plain", "Duplicate", move |on_close| view! {
            <NewLoader like=editor.definition.get() on_close />
        })}
        {opener("plain", "SFTP", |on_close| view! { <Sftp on_close /> })}
        {opener("plain", "Access", |on_close| view! { <Access on_close /> })}
    }
    .into_any()
}
