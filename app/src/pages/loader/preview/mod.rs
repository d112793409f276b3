//! What the dropped file makes and changes. Nothing here is saved.

mod events;
mod last_file;
mod notes;
mod pointing;
mod records;
mod series;
mod sheet;
mod summary;

use engine::address::Place;
use engine::changes::Subject;
use engine::definition::Definition;
use engine::tables::draft_table;
use leptos::prelude::*;

use self::last_file::LastFile;
use self::notes::Problems;
pub use self::notes::{Notes, note, problem_list};
use self::records::Records;
use self::sheet::Sheet;
use self::summary::Summary;
use super::editor::Editor;
use crate::desk::{ChooseFile, DropArea};
use crate::me::may_edit;
use crate::parts::{Address, Changes, Icon};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Sheet,
    Records,
    Changes,
    Series,
    Notes,
}

/// Each tab with its key in the address, and its title.
const TABS: [(Tab, &str, &str); 5] = [
    (Tab::Sheet, "", "Sheet"),
    (Tab::Records, "records", "Records"),
    (Tab::Changes, "changes", "Changes"),
    (Tab::Series, "series", "Series"),
    (Tab::Notes, "notes", "Notes"),
];

impl Tab {
    fn link(self, address: Address) -> String {
        address.with(&[("tab", TABS[self as usize].1), ("record", "")])
    }
}

#[component]
pub fn Preview() -> impl IntoView {
    let editor: Editor = expect_context();
    let is_ready = move || editor.preview.last.read().is_some();
    let waiting = || {
        view! {
            <DropArea
                title="Drop the latest file here"
                hint="You will see what it makes and changes before anything is saved."
            />
            {may_edit().then(LastFile)}
        }
    };
    view! {
        <section class="preview" aria-label="Preview">
            <Show when=is_ready fallback=waiting>
                <FileBar />
                <Summary />
                <Problems />
                <Tabs />
            </Show>
        </section>
    }
    .into_any()
}

#[component]
fn FileBar() -> impl IntoView {
    let editor: Editor = expect_context();
    let file = move || editor.desk.file();
    let to_table = move |_| {
        let Definition { code, name, .. } = editor.definition.get();
        editor
            .definition
            .set(draft_table(Definition::new(code, &name)));
    };
    view! {
        <div class="file-bar">
            {Icon::Sheet.view()}
            <strong>{move || file().map(|own| own.name)}</strong>
            <span class="quiet">{move || file().map(|own| own.opened.format)}</span>
            <ChooseFile class="button plain">"Choose another file"</ChooseFile>
            <Show when=move || editor.saved.read().is_none()>
                <button on:click=to_table>"Load it as a table"</button>
            </Show>
        </div>
    }
    .into_any()
}

#[component]
fn Tabs() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let current = Memo::new(move |_| {
        let named = TABS.iter().find(|own| own.1 == address.get("tab"));
        named.map_or(Tab::Sheet, |own| own.0)
    });
    let notes = move || {
        let report = editor.report()?;
        let count = report.problems.len() + report.warnings.len() + report.left_out.len();
        (count > 0).then(|| view! { <span class="badge">{count}</span> })
    };
    let tab = move |(tab, _, title): (Tab, _, &'static str)| {
        view! {
            <a
                href=move || tab.link(address)
                data-noscroll=""
                aria-current=move || (current.get() == tab).then_some("page")
            >
                {title}
                {(tab == Tab::Notes).then_some(notes)}
            </a>
        }
    };
    view! {
        <nav class="tabs" aria-label="Views of the file">{TABS.map(tab)}</nav>
        {move || match current.get() {
            Tab::Sheet => view! { <Sheet /> }.into_any(),
            Tab::Records => view! { <Records /> }.into_any(),
            Tab::Changes => view! { <FileChanges /> }.into_any(),
            Tab::Series => view! { <series::Series /> }.into_any(),
            Tab::Notes => view! { <Notes /> }.into_any(),
        }}
    }
    .into_any()
}

#[component]
fn FileChanges() -> impl IntoView {
    let editor: Editor = expect_context();
    let subject = Signal::derive(move || {
        editor.loads.track();
        Some(Subject::File(
            editor.desk.hash()?,
            editor.definition.get().into(),
        ))
    });
    let on_removed = may_edit().then(|| Callback::new(move |()| *editor.loads.write() += 1));
    let own_cell = |place| view! { <CellLink place /> }.into_any();
    view! { <Changes subject own_cell on_removed /> }.into_any()
}

/// A link that shows a cell on its sheet.
#[component]
fn CellLink(place: Place, #[prop(optional, into)] text: Option<String>) -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    view! {
        <a
            class="cell-link"
            href=move || Tab::Sheet.link(address)
            data-noscroll=""
            on:click=move |_| editor.shown_cell.set(Some(place))
        >
            {text.unwrap_or_else(|| place.to_string())}
        </a>
    }
    .into_any()
}
