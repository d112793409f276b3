//! One set or type, to edit.

use engine::catalog::SavedShared;
use engine::definition::{SeriesSet, Shared, SharedKind, Type};
use engine::plan::Examples;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use super::dialogs::{Update, as_loader};
use super::users;
use crate::calls;
use crate::me::may_edit;
use crate::parts::{
    Address, Bound, Checks, ExpressionHelp, FormDialog, SeriesEditor, Text, Time, Title,
    TypeEditor, ask_before_leaving, awaited, editors_opener, part, task,
};

#[component]
pub fn SharedItem(kind: SharedKind) -> impl IntoView {
    let parameters = use_params_map();
    let key = move || parameters.read().get("key").unwrap_or_default();
    let saved = Resource::new(key, move |key| calls::shared::find(kind, key));
    awaited(saved, |saved| view! { <Editing saved /> })
}

#[component]
fn Editing(saved: SavedShared) -> impl IntoView {
    let (kind, address) = (saved.item.kind(), Address::here());
    let (edited, saved) = (RwSignal::new(saved.item.clone()), RwSignal::new(saved));
    let key = move || saved.read().item.key().to_owned();
    let is_unsaved = move || *edited.read() != saved.read().item;
    ask_before_leaving(move || {
        is_unsaved().then_some("Your changes are not saved. Leave without them?")
    });
    let on_saved = Callback::new(move |own: SavedShared| {
        edited.set(own.item.clone());
        saved.set(own);
    });
    let save = move |on_close| {
        view! { <Update saved=saved.get() item=edited.get().tidied() on_saved on_close /> }
    };
    let delete = move |on_close| {
        let submit = task(async move || {
            calls::shared::delete(kind, key()).await?;
            address.go(if kind == SharedKind::Set {
                "/sets"
            } else {
                "/types"
            }
            .to_owned());
            Ok(())
        });
        let title = format!("Delete the {} {}?", kind.noun(), key());
        view! {
            <FormDialog title button="Delete it" danger=true submit on_close>
                <p>
                    "It can no longer be chosen. What was made with it stays, and its loads still \
                     show it."
                </p>
            </FormDialog>
        }
    };
    let title = move || edited.read().title().to_owned();
    view! {
        <Title text=title />
        <header class="page-head">
            <div class="identity">
                <h1>{title}</h1>
                <span class="quiet">{kind.noun()}</span>
                <span class="badge">{move || format!("v{}", saved.read().version)}</span>
                <Show when=is_unsaved><span class="badge unsaved">"unsaved"</span></Show>
            </div>
            {editors_opener("plain", "Delete", delete)}
            <Show
                when=is_unsaved
                fallback=|| may_edit().then(|| view! {
                    <button class="primary" disabled>"Save"</button>
                })
            >
                {editors_opener("primary", "Save", save)}
            </Show>
        </header>
        <div class="page group" class:narrow={kind != SharedKind::Set}>
            {move || {
                let saved = saved.get();
                view! {
                    <p class="quiet">
                        {format!("Saved by {}, ", saved.author)}
                        <Time at=saved.saved_at />
                        ". Used by: "
                        {users(&saved.loaders)}
                    </p>
                }
            }}
            <fieldset class="bare group" disabled={!may_edit()}>
                {editor(kind, Bound::of(edited))}
            </fieldset>
        </div>
    }
    .into_any()
}

fn set_of(item: &Shared) -> SeriesSet {
    match item {
        Shared::Set(set) => set.clone(),
        _ => SeriesSet::default(),
    }
}

fn editor(kind: SharedKind, item: Bound<Shared>) -> AnyView {
    if kind != SharedKind::Set {
        let get = |item: &Shared| match item {
            Shared::RecordType(own) | Shared::EventType(own) => own.clone(),
            _ => Type::default(),
        };
        let has_dimensions = kind == SharedKind::RecordType;
        let wrap = if has_dimensions {
            Shared::RecordType
        } else {
            Shared::EventType
        };
        let kind = item.map(get, move |item, new| *item = wrap(new));
        return view! { <TypeEditor kind has_dimensions /> }.into_any();
    }
    let (set, loader) = (
        item.map(set_of, |item, new| *item = Shared::Set(new)),
        item.watch(|own| as_loader(&set_of(own))),
    );
    Checks::provide(
        loader,
        Memo::new(move |_| Examples::of(&loader.read(), None)),
    );
    view! {
        <div class="narrow"><Text label="Name of the set" value=part!(set.name) /></div>
        <SeriesEditor definitions=part!(set.definitions) />
        <ExpressionHelp />
        <p class="hint">
            "To see the series with live values, choose this set on a loader's screen and drop a \
             file."
        </p>
    }
    .into_any()
}
