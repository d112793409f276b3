//! Saving a new set or type, and saying whom a change of one reaches.

use engine::catalog::{Basis, SavedShared, User};
use engine::definition::{
    Definition, Difference, SeriesDefinition, SeriesSet, Shared, SharedKind, Type,
};
use leptos::prelude::*;

use crate::calls::{self, Failure};
use crate::pages::naming::Naming;
use crate::parts::{
    Bound, Differences, FormDialog, Text, TypeEditor, follow, kind_title, part, task,
};

#[component]
pub fn NewSet(
    title: &'static str,
    #[prop(into)] definitions: Signal<Vec<SeriesDefinition>>,
    on_saved: Callback<SavedShared>,
    on_close: Callback<()>,
    /// Where the series are edited in the dialog, their editor.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (naming, start) = (Naming::new(String::new()), definitions.get_untracked());
    let is_edited = Signal::derive(move || *definitions.read() != start);
    let submit = task(async move || {
        let ((name, code), definitions) = (naming.read()?, definitions.get());
        let set = Shared::Set(SeriesSet {
            code: code.to_string(),
            name,
            definitions,
        });
        on_saved.run(calls::shared::save(set, Basis::New).await?);
        Ok(())
    });
    view! {
        <FormDialog title button="Save the set" is_edited submit on_close>
            {naming.fields()}
            {children.map(|own| own())}
        </FormDialog>
    }
    .into_any()
}

#[component]
pub fn NewType(
    kind: SharedKind,
    start: Type,
    on_saved: Callback<SavedShared>,
    on_close: Callback<()>,
) -> impl IntoView {
    let (edited, has_dimensions) = (
        Bound::of(RwSignal::new(start)),
        kind == SharedKind::RecordType,
    );
    let submit = task(async move || {
        let own = edited.get().tidied();
        let item = if has_dimensions {
            Shared::RecordType(own)
        } else {
            Shared::EventType(own)
        };
        on_saved.run(calls::shared::save(item, Basis::New).await?);
        Ok(())
    });
    view! {
        <FormDialog title=format!("New {}", kind.noun()) button="Save the type" submit on_close>
            <Text label="Name" value=part!(edited.name) />
            <TypeEditor kind=edited has_dimensions />
        </FormDialog>
    }
    .into_any()
}

/// Confirms the next version of a set or a type, with what it changes and whom it reaches.
#[component]
pub fn Update(
    saved: SavedShared,
    item: Shared,
    on_saved: Callback<SavedShared>,
    on_close: Callback<()>,
) -> impl IntoView {
    let (kind, key) = (item.kind(), item.key().to_owned());
    let (saved, item) = (RwSignal::new(saved), StoredValue::new(item));
    let submit = task(async move || {
        let (item, version) = (item.get_value(), saved.get().version);
        let failure = match calls::shared::save(item.clone(), Basis::Version(version)).await {
            Ok(saved) => {
                on_saved.run(saved);
                return Ok(());
            }
            Err(failure) => failure,
        };
        let theirs = calls::shared::find(kind, item.key().to_owned()).await.ok();
        let theirs = theirs.filter(|own| own.version != version).ok_or(failure)?;
        let message = format!(
            "{} saved version {} after you opened it, so nothing was saved. The changes above \
             are now those against theirs.",
            theirs.author, theirs.version
        );
        saved.set(theirs);
        Err(Failure::Refused(message))
    });
    let changes = move || {
        view! {
            <Differences differences=differences(&saved.read().item, &item.read_value()) />
        }
    };
    view! {
        <FormDialog
            title=format!("Update the {} {key}?", kind.noun())
            button="Update" submit on_close
        >
            {changes}
            <Reach kind key />
        </FormDialog>
    }
    .into_any()
}

/// A set as a loader with nothing but its series, which is how it is checked and compared.
pub fn as_loader(set: &SeriesSet) -> Definition {
    Definition {
        name: set.name.clone(),
        ..Definition::of_series(set.definitions.clone())
    }
}

fn differences(before: &Shared, after: &Shared) -> Vec<Difference> {
    let (old, new) = match (before, after) {
        (Shared::RecordType(old), Shared::RecordType(new))
        | (Shared::EventType(old), Shared::EventType(new)) => (old, new),
        (Shared::Set(old), Shared::Set(new)) => return as_loader(old).differences(&as_loader(new)),
        _ => return Vec::new(),
    };
    let difference = |label: &str, [before, after]: [String; 2]| {
        let (section, label) = (new.name.clone(), label.to_owned());
        (before != after).then_some(Difference {
            section,
            label,
            before,
            after,
        })
    };
    let property = |kind: &Type, name: &str| {
        let found = kind.properties.iter().find(|own| own.name == name);
        found
            .map(|own| kind_title(own.kind, own.dimension))
            .unwrap_or_default()
    };
    let added = new
        .properties
        .iter()
        .filter(|own| property(old, &own.name).is_empty());
    let changed = old
        .properties
        .iter()
        .chain(added)
        .map(|own| difference(&own.name, [old, new].map(|kind| property(kind, &own.name))));
    let described = difference("Description", [old, new].map(|own| own.description.clone()));
    [described].into_iter().chain(changed).flatten().collect()
}

/// Names the loaders that use a set or a type, as they stand now.
#[component]
fn Reach(kind: SharedKind, key: String) -> impl IntoView {
    let find = async move |key| Some(calls::shared::find(kind, key).await);
    let saved = follow(move || Some(key.clone()), find).last;
    let names = |users: &[User], has_copy: bool| {
        let names = users
            .iter()
            .filter(|own| own.has_copy == has_copy)
            .map(|own| own.name.as_str());
        Some(names.collect::<Vec<_>>().join(", ")).filter(|own| !own.is_empty())
    };
    let reach = move || match saved.get() {
        None => "Looking up the loaders that use it…".to_owned(),
        Some(Err(failure)) => failure.to_string(),
        Some(Ok(saved)) => {
            let reached = names(&saved.loaders, false)
                .map(|own| format!("From their next load, these loaders use the change: {own}."));
            let apart = names(&saved.loaders, true)
                .map(|own| format!(" These have a copy of their own, which stays: {own}."));
            reached.unwrap_or("No saved loader uses it as it is.".to_owned())
                + apart.unwrap_or_default().as_str()
        }
    };
    let made = if kind == SharedKind::Set {
        "Series"
    } else {
        "Records and events"
    };
    view! {
        <p>{reach}</p>
        <p>{made} " that are made already stay as they are, until a load makes them again."</p>
    }
    .into_any()
}
