//! A loader's versions: listing them, comparing any two, and restoring one.

mod comparing;

use engine::catalog::{Basis, LoaderVersion};
use engine::definition::Definition;
use leptos::prelude::*;

use self::comparing::Comparing;
use super::editor::Editor;
use crate::calls::{self, Failure};
use crate::me::may_edit;
use crate::parts::{Address, Bound, Differences, FormDialog, Time, choice, follow, task};

/// What the address calls the loader as it stands on the screen, and as it was before it was made.
const SCREEN: &str = "screen";
const NOTHING: &str = "0";

/// Something to compare.
#[derive(Clone, PartialEq)]
struct Entry {
    key: String,
    title: String,
    definition: Definition,
    version: Option<LoaderVersion>,
}

/// The unsaved edits, the versions from the latest down, and a blank loader.
fn entries(editor: Editor, versions: Vec<LoaderVersion>) -> Vec<Entry> {
    let entry = |key: &str, title: &str, definition| Entry {
        key: key.to_owned(),
        title: title.to_owned(),
        definition,
        version: None,
    };
    let edited = editor.definition.get();
    let blank = entry(NOTHING, "Nothing", Definition::new(edited.code.clone(), ""));
    let screen = editor
        .is_unsaved()
        .then(|| entry(SCREEN, "Unsaved changes", edited));
    let saved = versions.into_iter().map(|own| Entry {
        version: Some(own.clone()),
        ..entry(
            &own.number.to_string(),
            &format!("Version {}", own.number),
            own.definition,
        )
    });
    screen.into_iter().chain(saved).chain([blank]).collect()
}

#[component]
pub fn Versions() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let outdated = Trigger::new();
    let source = move || {
        outdated.track();
        editor.saved.get().map(|own| own.0.code)
    };
    let fetched = follow(source, async |code| {
        Some(calls::loaders::versions(code).await)
    })
    .last;
    let all = Memo::new(move |_| Some(entries(editor, fetched.get()?.ok()?)));
    // The positions of the older and the newer. With none chosen, the newest change is shown.
    let chosen = Memo::new(move |_| {
        let all = all.get().unwrap_or_default();
        let named = |key| all.iter().position(|own| own.key == address.get(key));
        let to = named("to").unwrap_or(0);
        (
            named("from")
                .unwrap_or(to + 1)
                .min(all.len().saturating_sub(1)),
            to,
        )
    });
    let pair = Memo::new(move |_| {
        let (all, (from, to)) = (all.get()?, chosen.get());
        Some([all.get(from)?.clone(), all.get(to)?.clone()])
    });
    let picker = move |label: &'static str, side: usize| {
        let titles = all
            .get()
            .unwrap_or_default()
            .into_iter()
            .map(|own| (own.key, own.title));
        let keys = move || {
            pair.get()
                .map(|own| own.map(|entry| entry.key))
                .unwrap_or_default()
        };
        let set = move |key| {
            let mut keys = keys();
            keys[side] = key;
            address.replace(address.with(&[("from", &keys[0]), ("to", &keys[1])]));
        };
        choice(label, Bound::new(move || keys()[side].clone(), set), titles)
    };
    let latest = Memo::new(move |_| fetched.get()?.ok()?.into_iter().next());
    // The dialog stands outside the list, which changes when someone else saves.
    let restoring = RwSignal::new(None::<LoaderVersion>);
    let restore = move |entry: &Entry| {
        let (version, latest) = (entry.version.clone()?, latest.get()?);
        (may_edit() && version.definition != latest.definition).then(|| {
            let label = format!("Restore version {}", version.number);
            let ask = move |_| restoring.set(Some(version.clone()));
            view! { <button class="link" aria-label=label on:click=ask>"Restore"</button> }
        })
    };
    let dialog = move || {
        let (version, on_close) = (
            restoring.get()?,
            Callback::new(move |()| restoring.set(None)),
        );
        Some(untrack(
            || view! { <Restore version latest outdated on_close /> },
        ))
    };
    let list = move || {
        let all = all.get().unwrap_or_default();
        let item = |(at, pair): (usize, &[Entry; 2])| {
            let is_chosen = Signal::derive(move || chosen.get().1 == at);
            view! { <li>{item(editor, address, pair, is_chosen)} {restore(&pair[0])}</li> }
        };
        all.array_windows().enumerate().map(item).collect_view()
    };
    let waiting = move || match fetched.get() {
        None => Some(view! { <p class="empty waiting">"Loading…"</p> }.into_any()),
        Some(own) => {
            Some(view! { <p class="empty" role="alert">{own.err()?.to_string()}</p> }.into_any())
        }
    };
    view! {
        <div class="panes versions">
            <section class="preview" aria-label="Comparison">
                {waiting}
                <div class="tools">
                    {move || (picker("Compare", 0), picker("With", 1))}
                    <a href=move || address.with(&[("view", ""), ("from", ""), ("to", "")])>
                        "Back to the settings"
                    </a>
                </div>
                <Comparing pair=Memo::new(move |_| Some(pair.get()?.map(|own| own.definition))) />
            </section>
            <ol class="settings version-list" aria-label="Versions">{list}</ol>
        </div>
        {dialog}
    }
    .into_any()
}

/// One of the list, which says what it changed in the one before it.
fn item(
    editor: Editor,
    address: Address,
    [entry, before]: &[Entry; 2],
    is_chosen: Signal<bool>,
) -> impl IntoView + use<> {
    let key = entry.key.clone();
    let changes = editor.differences(&before.definition, &entry.definition);
    let labels: Vec<_> = changes.iter().map(|own| own.label.as_str()).collect();
    let changed = if before.key == NOTHING {
        "The first version".to_owned()
    } else {
        labels.join(", ")
    };
    let version = entry.version.clone();
    let comment = version
        .as_ref()
        .map(|own| own.comment.clone())
        .filter(|own| !own.is_empty());
    view! {
        <a
            href=move || address.with(&[("from", ""), ("to", &key)])
            data-noscroll=""
            aria-current=move || is_chosen.get().then_some("true")
        >
            <strong>{entry.title.clone()}</strong>
            {version.map(|own| view! {
                <span class="quiet">{own.author} ", " <Time at=own.saved_at /></span>
            })}
            {comment.map(|own| view! { <q>{own}</q> })}
            <small>{changed}</small>
        </a>
    }
}

#[component]
fn Restore(
    version: LoaderVersion,
    latest: Memo<Option<LoaderVersion>>,
    /// Is told when someone else has saved a version that the list lacks.
    outdated: Trigger,
    on_close: Callback<()>,
) -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let differences = editor.differences(&editor.definition.read(), &version.definition);
    let (number, restored) = (version.number, StoredValue::new(version.definition));
    let submit = task(async move || {
        let basis = Basis::Version(latest.get().map_or(0, |own| own.number));
        let (definition, comment) = (restored.get_value(), format!("Restored version {number}"));
        match calls::loaders::save(definition.clone(), basis, editor.desk.hash(), comment).await {
            Err(Failure::Conflict(_)) => {
                outdated.notify();
                let message = "Someone has saved a newer version, which is now in the list. \
                               Look at it first, or restore this one over it.";
                return Err(Failure::Refused(message.to_owned()));
            }
            saved => editor.reset(definition, saved?),
        }
        address.replace(address.with(&[("from", ""), ("to", "")]));
        Ok(())
    });
    let lost = editor
        .is_unsaved()
        .then_some(" Your unsaved changes will go.");
    view! {
        <FormDialog
            title=format!("Restore version {number}?")
            button="Restore as a new version" submit on_close
        >
            <p>
                "Its settings become a new version. Every version stays, and no loaded data \
                 changes."
                {lost}
            </p>
            <Differences differences />
        </FormDialog>
    }
    .into_any()
}
