//! Making, copying, importing and deleting a loader.

use engine::catalog::Basis;
use engine::definition::{Code, Definition};
use leptos::prelude::*;

use super::naming::Naming;
use crate::calls::{self, Failure};
use crate::parts::{Address, Bound, Check, FormDialog, Text, YamlArea, choice, spawn_while, task};
use crate::paths::loader_path;

async fn create(definition: Definition, comment: String, address: Address) -> Result<(), Failure> {
    let path = loader_path(definition.code.as_str());
    calls::loaders::save(definition, Basis::New, None, comment).await?;
    address.go(path);
    Ok(())
}

/// What turns a blank loader into one of a kind.
type Kind = fn(Definition) -> Definition;

const KINDS: [(&str, Kind); 4] = [
    ("Records, events and series", |blank| blank),
    (
        "A SQL table, from a dropped file",
        engine::tables::draft_table,
    ),
    (
        "SQL tables, by file definitions",
        super::loader::blank_source,
    ),
    ("A graph, from an excel-path workbook", |blank| {
        blank.with_graph(engine::graph::DEFAULT_GRAPH.to_owned())
    }),
];

/// A blank loader, or a copy of one.
#[component]
pub fn NewLoader(
    #[prop(optional)] like: Option<Definition>,
    on_close: Callback<()>,
) -> impl IntoView {
    let (address, title) = (
        Address::here(),
        if like.is_some() {
            "Duplicate the loader"
        } else {
            "New loader"
        },
    );
    let naming = match &like {
        Some(own) => {
            Naming::new(format!("{} (copy)", own.title())).with_code(format!("{}_COPY", own.code))
        }
        None => Naming::new(String::new()),
    };
    let (is_copy, like, makes) = (like.is_some(), StoredValue::new(like), RwSignal::new(0));
    let fetches = RwSignal::new(false);
    let submit = task(async move || {
        let ((name, code), like) = (naming.read()?, like.get_value());
        let comment = like
            .as_ref()
            .map(|own| format!("A copy of {}", own.code))
            .unwrap_or_default();
        let mut definition =
            like.unwrap_or_else(|| KINDS[makes.get()].1(Definition::new(code.clone(), "")));
        definition.set_code(code);
        if fetches.get() {
            definition.source = Some(Default::default());
        }
        create(Definition { name, ..definition }, comment, address).await
    });
    view! {
        <FormDialog title button="Create" submit on_close>
            {naming.fields()}
            {(!is_copy)
                .then(|| choice(
                    "It makes",
                    Bound::of(makes),
                    KINDS.iter().map(|own| own.0).enumerate(),
                ))}
            {(!is_copy)
                .then(|| choice(
                    "Its files",
                    Bound::of(fetches),
                    [(false, "Are dropped or sent"), (true, "Are fetched from a URL, on a schedule")],
                ))}
            <p class="hint">"Commands call the loader by its code, and its ids begin with it."</p>
        </FormDialog>
    }
    .into_any()
}

#[component]
pub fn ImportLoader(on_close: Callback<()>) -> impl IntoView {
    let address = Address::here();
    let (yaml, code, uses_saved) = (
        RwSignal::new(String::new()),
        RwSignal::new(String::new()),
        RwSignal::new(false),
    );
    let submit = task(async move || {
        let mut definition = calls::loaders::from_yaml(yaml.get()).await?;
        if !code.get().trim().is_empty() {
            let code = code.get().parse::<Code>();
            definition.set_code(code.map_err(|error| Failure::Refused(error.to_string()))?);
        }
        if uses_saved.get() {
            let saved = calls::shared::all().await?;
            definition = definition.with_needs(saved.iter().map(|own| &own.item));
        }
        create(definition, "Imported".to_owned(), address).await
    });
    let read = move |files: Option<web_sys::FileList>| {
        let text = files?.get(0)?.text();
        spawn_while(yaml, async move {
            yaml.set(
                text.await
                    .ok()
                    .and_then(|own| own.as_string())
                    .unwrap_or_default(),
            );
        });
        Some(())
    };
    view! {
        <FormDialog title="Import a loader" button="Import" submit on_close>
            <label class="field">
                <span>"Choose its YAML file, or paste the text below"</span>
                <input
                    type="file"
                    accept=".yaml,.yml"
                    on:change:target=move |event| _ = read(event.target().files())
                />
            </label>
            <YamlArea text=yaml />
            <Text label="Code" value=Bound::of(code) placeholder="As in the file" />
            <Check
                label="Where its set or a type is saved here already, use the saved one"
                value=Bound::of(uses_saved)
            />
        </FormDialog>
    }
    .into_any()
}

#[component]
pub fn DeleteLoader(
    code: Code,
    name: String,
    version: i32,
    on_close: Callback<()>,
    /// Is told whether the whole loader went.
    #[prop(into)]
    on_deleted: Callback<bool>,
) -> impl IntoView {
    let is_whole = RwSignal::new(version == 1);
    let whole = format!(
        "The loader {code} will go, with all its versions. The records, series and tables that it \
         made stay, and so do its loads, each with the version that it used."
    );
    let latest = format!(
        "Version {version} will go, and the one before it will be the loader again. What was \
         loaded stays, and a load that used version {version} still shows it."
    );
    let code = StoredValue::new(code);
    let submit = task(async move || {
        let only = (!is_whole.get()).then_some(version);
        calls::loaders::delete(code.get_value(), only).await?;
        on_deleted.run(only.is_none());
        Ok(())
    });
    let radio = move |(own, text): (bool, String)| {
        view! {
            <label class="check">
                <input type="radio" name="what" checked=!own on:change=move |_| is_whole.set(own) />
                {text}
            </label>
        }
    };
    let choices = [
        (false, format!("Just the latest version, v{version}")),
        (true, "The whole loader".to_owned()),
    ];
    let button = move || {
        if is_whole.get() {
            "Delete the loader"
        } else {
            "Delete the version"
        }
    };
    view! {
        <FormDialog title=format!("Delete {name}?") button danger=true submit on_close>
            {(version > 1).then(|| view! { <div>{choices.map(radio)}</div> })}
            <p>{move || if is_whole.get() { whole.clone() } else { latest.clone() }}</p>
        </FormDialog>
    }
    .into_any()
}
