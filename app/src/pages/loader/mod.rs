//! The loader screen: its settings beside a preview of the dropped file, and its loads.

mod access;
mod arrivals;
mod editor;
mod fetching;
mod header;
mod loading;
mod outcome;
mod planning;
mod preview;
mod saving;
mod settings;
mod sftp;
mod tables;
mod versions;
mod yaml;

use engine::access::Role;
use engine::catalog::{SavedLoader, SavedShared};
use engine::definition::{Code, Definition};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use self::arrivals::Arrivals;
use self::editor::Editor;
use self::header::Header;
use self::outcome::Outcome;
use self::preview::Preview;
use self::settings::Settings;
use self::versions::Versions;
use crate::calls::{self, Failure};
use crate::me::{Only, may, may_edit};
use crate::parts::{
    Address, HeldLoads, LoadsTable, SettingList, Title, ask_before_leaving, awaited,
};
use crate::paths::{NEW, loader_path};

#[component]
pub fn Loader() -> impl IntoView {
    let parameters = use_params_map();
    // A new loader takes its own address once it is saved, and the screen stays as it is.
    let saved_as = StoredValue::new(None::<String>);
    let opened = Memo::new(move |before: Option<&String>| {
        let code = parameters.read().get("code");
        let stays =
            code.is_none() || code == saved_as.get_value() && before.is_some_and(|own| own == NEW);
        before
            .filter(|_| stays)
            .cloned()
            .or(code)
            .unwrap_or_default()
    });
    let loader = Resource::new(move || opened.get(), find);
    let (loads, saves) = (RwSignal::new(0), Trigger::new());
    let code = Memo::new(move |_| {
        let code = parameters.read().get("code").filter(|code| code != NEW);
        code?.parse::<Code>().ok()
    });
    let history = move |loader: Code| {
        view! {
            <section class="loads-below" aria-label="Loads">
                <h2>"Loads"</h2>
                <Arrivals loader=loader.clone() loads saves />
                <HeldLoads loader=loader.clone() revision=loads />
                <LoadsTable loader revision=loads />
            </section>
        }
    };
    view! {
        {awaited(
            loader,
            move |(saved, shared)| view! { <Screen saved shared saved_as loads saves /> },
        )}
        {move || code.get().map(history)}
    }
    .into_any()
}

/// A source that has no inputs yet.
pub fn blank_source(blank: Definition) -> Definition {
    Definition {
        inputs: Some(Vec::new()),
        ..blank
    }
}

async fn find(code: String) -> Result<(Option<SavedLoader>, Vec<SavedShared>), Failure> {
    let loader = async {
        match code.parse::<Code>() {
            _ if code == NEW && may_edit() => Ok(None),
            Ok(code) => calls::loaders::find(code).await.map(Some),
            Err(error) => Err(Failure::Missing(error.to_string()).answered()),
        }
    };
    futures::try_join!(loader, calls::shared::all())
}

#[component]
fn Screen(
    saved: Option<SavedLoader>,
    shared: Vec<SavedShared>,
    saved_as: StoredValue<Option<String>>,
    loads: RwSignal<u32>,
    saves: Trigger,
) -> impl IntoView {
    let address = Address::here();
    let blank = Definition::new(
        address.get("code").parse().unwrap_or_default(),
        &address.get("name"),
    );
    let blank = if address.get("makes") == "source" {
        blank_source(blank)
    } else {
        blank
    };
    let editor = Editor::new(saved, blank, shared, loads);
    provide_context(editor);
    planning::follow_edits(editor, address);
    tables::follow_edits(editor);
    fetching::follow_edits(editor);
    Effect::new(move |_| (editor.saved.track(), saves.notify()));
    let saved_code = Memo::new(move |_| Some(editor.saved.read().as_ref()?.0.code.clone()));
    Effect::new(move |before: Option<Option<Code>>| {
        if let (Some(None), Some(code)) = (before, saved_code.get()) {
            saved_as.set_value(Some(code.to_string()));
            let tab = untrack(|| address.get("tab"));
            address.replace(Address::of(&loader_path(code.as_str()), [("tab", &*tab)]));
        }
        saved_code.get()
    });
    ask_before_leaving(move || editor.reason_to_stay());
    // The file was for this loader, and the next screen starts without it.
    Effect::new(move |_| {
        on_cleanup(move || {
            editor.desk.takes_all.set_value(false);
            editor.desk.clear();
        })
    });
    let is_served = move || editor.is_served.get();
    let title = Memo::new(move |_| editor.definition.read().title().to_owned());
    let shows_versions =
        Memo::new(move |_| address.get("view") == "versions" && saved_code.get().is_some());
    view! {
        <Title text=move || title.get() />
        <div class="loader">
            <Header />
            <Outcome />
            <Only role=Role::Uploader><fetching::Bar /></Only>
            <Show when=move || shows_versions.get()>
                <Versions />
            </Show>
            <div class="panes" hidden=shows_versions>
                <Only role=Role::Uploader>
                    <Show when=is_served fallback=Preview>
                        <tables::Preview />
                    </Show>
                </Only>
                <Only role=Role::Editor>
                    <Show when=is_served fallback=Settings>
                        <tables::Settings />
                    </Show>
                </Only>
                {(!may(Role::Uploader))
                    .then(|| {
                        view! {
                            <div class="page described">
                                <SettingList settings=editor.planned.read_untracked().describe() />
                            </div>
                        }
                    })}
            </div>
        </div>
    }
    .into_any()
}
