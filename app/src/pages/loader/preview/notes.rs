//! Problems, warnings and what is left out, each with its cells.

use engine::address::{Letters, Place};
use engine::notes::{Answer, Note, NoteCode};
use engine::wording::grouped;
use leptos::prelude::*;

use super::CellLink;
use crate::me::may_edit;
use crate::pages::loader::editor::Editor;
use crate::parts::{Icon, file_cell};

/// How many cells of a note are linked before the rest are folded away.
const FIRST_CELLS: usize = 8;

/// What stops the load, which is shown whatever the tab.
#[component]
pub fn Problems() -> impl IntoView {
    let editor: Editor = expect_context();
    let problems = Memo::new(move |_| match editor.readings.get() {
        Err(unfit) if editor.definition.read().layout.regions.is_empty() => {
            let message = "No table of dates and values was found. To point at one, click the \
                           number of its heading row, then the letter of each date column. A file \
                           without dates can be loaded as a table.";
            let is_unread = unfit.code != NoteCode::NoLayout;
            vec![if is_unread {
                *unfit
            } else {
                Note::new(unfit.code, message)
            }]
        }
        _ => editor.report().map(|own| own.problems).unwrap_or_default(),
    });
    move || problem_list(editor, problems.get())
}

pub fn problem_list(editor: Editor, notes: Vec<Note>) -> Option<AnyView> {
    (!notes.is_empty()).then(|| {
        let notes = notes
            .into_iter()
            .map(|own| note(editor, own))
            .collect_view();
        view! { <div class="problems" role="alert"><ul class="notes">{notes}</ul></div> }.into_any()
    })
}

#[component]
pub fn Notes() -> impl IntoView {
    let editor: Editor = expect_context();
    let report = Memo::new(move |_| {
        let report = editor.report().unwrap_or_default();
        [
            ("Problems, which stop the load", report.problems),
            ("Warnings", report.warnings),
            ("Left out", report.left_out),
        ]
    });
    let group = move |(title, notes): (&'static str, Vec<Note>)| {
        (!notes.is_empty()).then(|| {
            let notes = notes
                .into_iter()
                .map(|own| note(editor, own))
                .collect_view();
            view! {
                <h3>{title}</h3>
                <ul class="notes">{notes}</ul>
            }
        })
    };
    let is_clean = move || report.read().iter().all(|own| own.1.is_empty());
    view! {
        <div class="tab-page padded">
            <Show when=is_clean>
                <p class="empty">"Nothing is left out, and there is nothing to warn of."</p>
            </Show>
            {move || report.get().map(group)}
        </div>
    }
    .into_any()
}

pub fn note(editor: Editor, note: Note) -> impl IntoView {
    let (class, icon) = Icon::of_note(&note);
    let is_graph = editor.definition.read_untracked().graph.is_some();
    let served = || is_graph.then_some(editor.tables.last.get_untracked()?.ok()?.sheets);
    let sheets = served().unwrap_or_else(|| editor.desk.sheets());
    let sheet = sheets
        .iter()
        .position(|own| Some(own) == note.sheet.as_ref());
    let mut places: Vec<_> = note
        .cells
        .iter()
        .filter_map(|own| place(sheet?, own))
        .collect();
    let rest = places.split_off(FIRST_CELLS.min(places.len()));
    let link = |place| match is_graph {
        true => file_cell(place),
        false => view! { <CellLink place /> }.into_any(),
    };
    let links = |places: Vec<Place>| places.into_iter().map(link).collect_view();
    let more = (!rest.is_empty()).then(|| {
        view! {
            <details>
                <summary>"More cells"</summary>
                {links(rest)}
            </details>
        }
    });
    let answer = move |answer: Answer| {
        let take = move |_| {
            editor.remember();
            editor.definition.update(|own| _ = answer.change.apply(own));
        };
        view! { <button on:click=take>{answer.label}</button> }
    };
    let times = (note.count > 1).then(|| format!("{} in all", grouped(note.count)));
    let for_editors = match note.code {
        _ if may_edit() => None,
        NoteCode::WrongSetting => Some("The fault is in the loader. Ask an editor to mend it."),
        _ => (!note.answers.is_empty()).then_some("An editor can answer this."),
    };
    let answers = match for_editors {
        Some(text) => view! { <span class="quiet">{text}</span> }.into_any(),
        None => note
            .answers
            .into_iter()
            .map(answer)
            .collect_view()
            .into_any(),
    };
    view! {
        <li class=class>
            {icon.view()} <div>
                <p>{note.message}</p>
                <div class="places">
                    {note
                        .sheet
                        .filter(|_| is_graph || !editor.is_served.get_untracked())
                        .map(|name| view! { <span>{name}</span> })} {links(places)}
                    {times.map(|text| view! { <span class="badge">{text}</span> })} {more}
                </div>
                <div class="answers">{answers}</div>
            </div>
        </li>
    }
}

/// The cell that is written `C3`.
fn place(sheet: usize, cell: &str) -> Option<Place> {
    let (letters, row) = cell.split_at(cell.find(|own: char| own.is_ascii_digit())?);
    let (Letters(column), row) = (letters.parse().ok()?, row.parse::<u32>().ok()?);
    Some(Place::new(sheet, row.checked_sub(1)?, column))
}
