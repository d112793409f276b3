//! The file's own cells, tinted by what the layout makes of them.

use engine::address::Place;
use engine::extract::Tint;
use engine::preview::{Grid, Request};
use leptos::prelude::*;

use super::pointing::{Pointing, RoleMenu};
use crate::desk::worker;
use crate::me::may_edit;
use crate::pages::loader::editor::Editor;
use crate::parts::{SheetView, TINTS};

#[component]
pub fn Sheet() -> impl IntoView {
    let editor: Editor = expect_context();
    let start = Memo::new(move |_| editor.previewed(|own| own.start));
    let first_sheet = Memo::new(move |_| start.get().map(|own| own.0));
    let sheet = SheetView::new(
        first_sheet.get_untracked().unwrap_or_default(),
        editor.shown_cell,
    );
    Effect::new(move |before: Option<_>| {
        let (index, row) = first_sheet.get().and(start.get_untracked())?;
        // A link to a cell may be what opened this tab.
        if before.is_some() || sheet.shown.get_untracked().is_none() {
            // The titles above a table near the top are worth seeing.
            sheet.go(Place::new(index, if row < 8 { 0 } else { row }, 0));
        }
        Some(())
    });
    let ask = async |(sheet, [rows, columns]): (_, [_; 2])| {
        let answer = worker::ask::<Grid>(&Request::Grid {
            sheet,
            rows,
            columns,
        })
        .await;
        answer.map_err(|own| own.message)
    };
    let pointing = RwSignal::new(None::<Pointing>);
    let on_line = Callback::new(move |(event, line, place, role)| {
        pointing.set(Some(Pointing::at(&event, line, place, role)))
    });
    let names = Signal::derive(move || editor.desk.sheets());
    let read = Signal::derive(move || editor.previewed(|own| own.sheets_read.clone()));
    view! {
        <div class="tab-page sheet">
            <SheetTools />
            {sheet.cells(move || editor.preview.last.track(), ask, may_edit().then_some(on_line))}
            {sheet.tabs(names, read)}
            {move || pointing.get().map(|own| view! {
                <RoleMenu pointing=own on_close=move || pointing.set(None) />
            })}
        </div>
    }
    .into_any()
}

#[component]
fn SheetTools() -> impl IntoView {
    let editor: Editor = expect_context();
    let key = |(_, class, name): (Tint, &'static str, &'static str)| {
        view! {
            <li class=class>{name}</li>
        }
    };
    view! {
        <div class="tools">
            <ul class="key" aria-label="Key">{TINTS.map(key)}</ul>
            <span class="hint" hidden={!may_edit()}>
                "Click a letter or a row number to say what it is."
            </span>
            <Show when=move || !editor.earlier.read().is_empty()>
                <button class="link" on:click=move |_| editor.undo()>
                    "Undo the layout change"
                </button>
            </Show>
        </div>
    }
    .into_any()
}
