//! What the dropped files would do to their tables. Nothing here is saved.

use engine::notes::NoteCode;
use engine::tables::{SHOWN, Sample, TablePreview, input_for};
use engine::wording::{count, grouped};
use leptos::prelude::*;

use super::graph;
use crate::calls::{self, Failure};
use crate::desk::{ChooseFile, DropArea};
use crate::me::may_edit;
use crate::pages::loader::editor::Editor;
use crate::pages::loader::loading::Activity;
use crate::pages::loader::preview::{Notes, problem_list};
use crate::parts::{
    Address, Alert, Bound, Icon, Tabs, Text, column_class, follow, row_cells, save_csv,
    table_changes,
};

#[component]
pub fn Preview() -> impl IntoView {
    let editor: Editor = expect_context();
    let is_source = move || editor.definition.read().inputs.is_some();
    let waiting = move || match is_source() {
        true => {
            view! {
                <DropArea
                    title="Drop this source's files here"
                    hint="Each goes to the input whose pattern its name matches. Nothing is saved \
                          until you load them."
                    kinds="Delimited text, JSON, NDJSON, XML"
                />
            }
        }
        false => {
            view! {
                <DropArea
                    title="Drop the latest file here"
                    hint="You will see its columns and rows before anything is saved."
                />
            }
        }
    };
    let failure = Signal::derive(move || {
        let unsent = editor
            .desk
            .tray
            .get()
            .into_iter()
            .find_map(|own| Some(format!("{}: {}", own.name, own.draft?.err()?)));
        unsent.or_else(|| Some(editor.tables.last.get()?.err()?.to_string()))
    });
    let preview = Memo::new(move |_| editor.table_preview());
    let has_preview = Memo::new(move |_| preview.read().is_some());
    let reading = move || {
        let text = if editor.desk.sent().is_some() {
            "Reading every row…"
        } else {
            "Sending…"
        };
        failure
            .read()
            .is_none()
            .then(|| view! { <p class="empty waiting">{text}</p> })
    };
    view! {
        <section class="preview" aria-label="Preview">
            <Show when=move || !editor.desk.tray.read().is_empty() fallback=waiting>
                <div class="file-bar">
                    {Icon::Sheet.view()}
                    <strong>
                        {move || {
                            editor
                                .desk
                                .tray
                                .get()
                                .into_iter()
                                .map(|own| own.name)
                                .collect::<Vec<_>>()
                                .join(", ")
                        }}
                    </strong>
                    <span class="quiet">
                        {move || {
                            preview
                                .get()
                                .filter(|_| editor.desk.tray.read().len() == 1)
                                .map(|own| own.format)
                        }}
                    </span>
                    <ChooseFile class="button plain">
                        {move || {
                            if is_source() { "Choose other files" } else { "Choose another file" }
                        }}
                    </ChooseFile>
                </div>
                <Show when=move || editor.definition.read().table.is_some()>
                    <LoadId />
                </Show>
                <Alert message=failure />
                <Show when=move || has_preview.get() fallback=reading>
                    <Found preview=Signal::derive(move || preview.get().unwrap_or_default()) />
                </Show>
            </Show>
        </section>
    }
    .into_any()
}

#[component]
fn LoadId() -> impl IntoView {
    let editor: Editor = expect_context();
    let source = move || {
        editor.loads.track();
        Some(editor.saved.get()?.0.code)
    };
    let used = follow(source, async |code| {
        calls::tables::load_ids(code).await.ok()
    })
    .last;
    let option = |id: String| view! { <option value=id /> };
    view! {
        <div class="load-id">
            <Text
                label="Load id"
                value=Bound::of(editor.load_id)
                placeholder="A new one, from the time"
                list="load-ids"
            />
            <datalist id="load-ids">
                {move || {
                    used.get().unwrap_or_default().into_iter().take(500).map(option).collect_view()
                }}
            </datalist>
            <span class="hint">
                "Choose an earlier id to overwrite its rows, or to add to them."
            </span>
        </div>
    }
    .into_any()
}

#[component]
fn Found(preview: Signal<TablePreview>) -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let report = Memo::new(move |_| preview.read().report.clone());
    let is_graph = editor.definition.read_untracked().graph.is_some();
    let tabs = Memo::new(move |_| {
        let report = report.read();
        let notes = report.problems.len() + report.warnings.len() + report.left_out.len();
        let counted = |title: &str, count| {
            if count == 0 {
                title.to_owned()
            } else {
                format!("{title} ({})", grouped(count))
            }
        };
        if is_graph {
            return vec![
                ("", "Changes".to_owned()),
                ("file", "File".to_owned()),
                ("notes", counted("Notes", notes)),
            ];
        }
        vec![
            ("", "Rows".to_owned()),
            ("changes", "Changes".to_owned()),
            ("rejected", counted("Bad rows", report.rejected)),
            ("notes", counted("Notes", notes)),
        ]
    });
    // Whatever stops or holds the load is shown whatever the tab.
    let urgent = move || {
        let report = report.get();
        let notes: Vec<_> = report
            .problems
            .iter()
            .chain(report.checks())
            .cloned()
            .collect();
        problem_list(editor, notes)
    };
    let tab = Memo::new(move |_| address.get("tab"));
    view! {
        <div class="summary" aria-busy=move || editor.tables.is_stale.get().to_string()>
            <p class="headline" hidden=move || !report.read().problems.is_empty()>
                {move || headline(&report.read())}
            </p>
        </div>
        {urgent}
        {move || may_edit().then(|| remedies(editor, preview))}
        {move || view! { <Tabs label="Views of the file" tabs=tabs.get() /> }}
        {move || match tab.get().as_str() {
            "notes" => view! { <Notes /> }.into_any(),
            "file" if is_graph => graph::file(editor),
            _ if is_graph => graph::changes(editor),
            "changes" => {
                view! { <div class="tab-page">{move || table_changes(report.get().tables)}</div> }
                    .into_any()
            }
            "rejected" => rejected(editor, preview),
            _ => {
                view! { <div class="tab-page samples">{move || samples(preview.get())}</div> }
                    .into_any()
            }
        }}
    }
    .into_any()
}

fn headline(report: &engine::report::Report) -> String {
    match &report.tables[..] {
        _ if let Some(graph) = &report.graph => graph.summary(),
        [only] => only.summary(),
        all => {
            let text = format!(
                "{} in {}",
                count(report.rows, "row"),
                count(all.len(), "table")
            );
            match all.iter().map(|own| own.removed).sum() {
                0 => text,
                removed => format!("{text}, in place of {}", grouped(removed)),
            }
        }
    }
}

/// One press for what the file asks of its loader.
fn remedies(editor: Editor, preview: Signal<TablePreview>) -> impl IntoView {
    let TablePreview {
        report, proposal, ..
    } = preview.get();
    let has_changed = report
        .checks()
        .any(|own| own.code == NoteCode::ColumnsChanged);
    let columns = proposal.filter(|_| has_changed).map(|proposal| {
        let take = move |_| {
            editor
                .bound()
                .update(|own| own.table = Some(proposal.clone()))
        };
        view! { <button on:click=take>"Take the file's columns"</button> }
    });
    let inputs = editor.definition.get().inputs;
    let is_unmatched = |name: &str| {
        inputs.as_ref().is_some_and(|own| {
            input_for(own, name).is_err_and(|own| own.message.contains("no input"))
        })
    };
    let draft = |file: (_, String)| {
        let label = format!("Draft an input from {}", file.1);
        let press = move |_| {
            let file = file.clone();
            editor
                .spawn(async move { editor.report_failure(editor.draft_inputs(vec![file]).await) });
        };
        view! { <button on:click=press>{label}</button> }
    };
    let drafts = editor
        .desk
        .sent()
        .unwrap_or_default()
        .into_iter()
        .filter(|own| is_unmatched(&own.1))
        .map(draft)
        .collect_view();
    view! { <div class="tools remedies">{columns}{drafts}</div> }
}

impl Editor {
    pub fn report_failure(self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.activity.set(Activity::Failed(failure.to_string()));
        }
    }
}

fn samples(preview: TablePreview) -> impl IntoView {
    let is_one = preview.samples.len() == 1;
    let sample = move |Sample {
                           table,
                           columns,
                           rows,
                       }: Sample| {
        let heading = |own: &engine::tables::StoredColumn| {
            let (name, kind) = (own.name.clone(), own.kind.to_string());
            view! { <th class=column_class(own)>{name}<small>{kind}</small></th> }
        };
        let shown = if rows.len() < SHOWN {
            count(rows.len(), "row")
        } else {
            format!("The first {SHOWN} rows")
        };
        let row = |(line, values): (u32, _)| {
            view! {
                <tr class:bad=preview.rejected.iter().any(|own| own.0 == line)>
                    <td class="number quiet">{line}</td>
                    {row_cells(&columns, values)}
                </tr>
            }
        };
        view! {
            <h3 class:unseen=is_one>
                <code>{table.clone()}</code>
                " "
                <span class="hint">{shown}</span>
            </h3>
            <div
                class="table-frame rows"
                class:alone=is_one
                tabindex="0"
                role="region"
                aria-label=table.clone()
            >
                <table>
                    <thead>
                        <tr>
                            <th class="number">"Line"</th>
                            {columns.iter().map(heading).collect_view()}
                        </tr>
                    </thead>
                    <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        }
    };
    preview.samples.into_iter().map(sample).collect_view()
}

fn rejected(editor: Editor, preview: Signal<TablePreview>) -> AnyView {
    let download = move |_| {
        editor.spawn(async move {
            for (draft, name) in editor.desk.sent().unwrap_or_default() {
                let csv =
                    calls::tables::rejected_csv(draft, name.clone(), editor.definition.get()).await;
                let csv = csv.map(|own| Some(own).filter(|own| own.lines().count() > 1));
                let name = format!("rejected-{}.csv", engine::definition::Code::stem(&name));
                let saved = csv.and_then(|own| own.iter().try_for_each(|csv| save_csv(&name, csv)));
                editor.report_failure(saved);
            }
        });
    };
    let row = |(line, reason): (u32, String)| {
        view! {
            <tr>
                <td class="number">{line}</td>
                <td>{reason}</td>
            </tr>
        }
    };
    let none = || view! { <p class="empty">"No row has a bad cell."</p> };
    view! {
        <div class="tab-page">
            <Show when=move || !preview.read().rejected.is_empty() fallback=none>
                <div class="tools">
                    <button on:click=download>"Download them all, with their reasons"</button>
                </div>
                <div class="table-frame" tabindex="0">
                    <table aria-label="Bad rows">
                        <thead>
                            <tr>
                                <th class="number">"Line"</th>
                                <th class="wide">"Reason"</th>
                            </tr>
                        </thead>
                        <tbody>
                            {move || preview.get().rejected.into_iter().map(row).collect_view()}
                        </tbody>
                    </table>
                </div>
            </Show>
        </div>
    }
    .into_any()
}
