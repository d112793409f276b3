//! The records that the file makes.

use engine::names::name_of;
use engine::preview::{PAGE_ROWS, RecordRow, RecordsPage, Request};
use engine::value::Value;
use engine::wording::grouped;
use leptos::prelude::*;

use super::events::Events;
use crate::desk::worker;
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, Bound, Icon, Pager, Sparkline, follow, value_cell};

/// How many of the file's own properties have a column.
const FILE_PROPERTIES: usize = 5;

#[component]
pub fn Records() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let (search, page) = (RwSignal::new(String::new()), RwSignal::new(0));
    let source = move || {
        editor.preview.last.track();
        let (search, page) = (search.get(), page.get());
        Some(Request::Records { search, page })
    };
    let records = follow(source, async |request| {
        worker::ask::<RecordsPage>(&request).await.ok()
    });
    let total = Signal::derive(move || records.last.read().as_ref().map_or(0, |own| own.total));
    let opened = Memo::new(move |_| Some(address.get("record")).filter(|own| !own.is_empty()));
    let listed = move || {
        let rows = records.last.get()?.rows;
        Some(match search.read().is_empty() {
            _ if !rows.is_empty() => table(editor, address, rows).into_any(),
            true => view! { <p class="empty">"The file makes no records yet."</p> }.into_any(),
            false => view! { <p class="empty">"No record matches."</p> }.into_any(),
        })
    };
    view! {
        {move || opened.get().map(|record| view! { <Events record /> })}
        <div class="tab-page" hidden=move || opened.read().is_some()>
            <div class="tools">
                <input
                    type="search"
                    aria-label="Search records"
                    placeholder="Search records"
                    on:input:target=move |event| {
                        search.set(event.target().value());
                        page.set(0);
                    }
                />
                <Pager page=Bound::of(page) total size=PAGE_ROWS />
            </div>
            {listed}
        </div>
    }
    .into_any()
}

/// The properties that get a column, and whether each is one of the loader's own.
fn shown_properties(editor: Editor, rows: &[RecordRow]) -> Vec<(String, bool)> {
    let definition = editor.definition.read_untracked();
    let more: Vec<_> = definition
        .records
        .properties
        .iter()
        .map(|own| name_of(&own.name))
        .collect();
    let mut names = Vec::new();
    for name in rows.iter().flat_map(|row| row.properties.keys()) {
        if !names.contains(name) && !more.contains(name) {
            names.push(name.clone());
        }
    }
    // Those that tell records apart say the most.
    let value = |row: &RecordRow, name: &str| row.properties.get(name).cloned();
    names.sort_by_key(|name| {
        rows.iter()
            .all(|row| value(row, name) == value(&rows[0], name))
    });
    let of_file = names
        .into_iter()
        .take(FILE_PROPERTIES)
        .map(|name| (name, false));
    more.into_iter()
        .map(|name| (name, true))
        .chain(of_file)
        .collect()
}

fn table(editor: Editor, address: Address, rows: Vec<RecordRow>) -> impl IntoView {
    let properties = shown_properties(editor, &rows);
    let heading = |(name, is_added): &(String, bool)| {
        let is_number = matches!(rows[0].properties.get(name), Some(Value::Number(_)));
        let text = if *is_added {
            format!("+ {name}")
        } else {
            name.clone()
        };
        view! { <th class:number=is_number>{text}</th> }
    };
    let headings = properties.iter().map(heading).collect_view();
    let has_names = rows.iter().any(|row| row.name.is_some());
    let row = |row: RecordRow| {
        let cell = |own: &(String, bool)| value_cell(row.properties.get(&own.0));
        let (cells, id) = (properties.iter().map(cell).collect_view(), row.id.clone());
        view! {
            <tr>
                <td>
                    <a class="id" href=move || address.with(&[("record", &id)]) data-noscroll="">
                        {row.id}
                    </a>
                </td>
                <td class="standing"><Standing index=row.index /></td>
                <td><Sparkline values=row.sparkline /></td>
                <td class="number">{grouped(row.events)}</td>
                {has_names.then(|| value_cell(row.name.map(Value::Text).as_ref()))}
                {cells}
            </tr>
        }
    };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Records">
                <thead>
                    <tr>
                        <th>"_id"</th>
                        <th>"Status"</th>
                        <th>"Values"</th>
                        <th class="number">"Events"</th>
                        {has_names.then(|| view! { <th>"Record name"</th> })}
                        {headings}
                    </tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}

/// Whether the record at this position of the plan is new, and who else feeds it.
#[component]
pub fn Standing(index: usize) -> impl IntoView {
    let editor: Editor = expect_context();
    move || {
        let state = editor.state_of(index)?;
        let others = (!state.other_loaders.is_empty()).then(|| {
            let text = format!("also fed by {}", state.other_loaders.join(", "));
            view! { <span class="badge warning">{Icon::Warning.view()}{text}</span> }
        });
        let text = if state.is_new { "new" } else { "there already" };
        Some(view! { <span class="badge" class:new=state.is_new>{text}</span> {others} })
    }
}
