//! Opens the file of a loader's last load, so that its settings can be tried without a drop.

use engine::catalog::LoadSummary;
use engine::history::LoadKind;
use engine::paging::ListQuery;
use leptos::prelude::*;

use crate::calls;
use crate::desk::State;
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, follow};
use crate::paths::kept_file_path;

/// With `file=last` in the address, it opens the file unasked.
#[component]
pub fn LastFile() -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let source = move || {
        editor.loads.track();
        Some(editor.saved.read().as_ref()?.0.code.clone())
    };
    let find = async |code| {
        let query = ListQuery {
            loader: Some(code),
            ..ListQuery::default()
        };
        let loads = calls::loads::list(query).await.ok()?.items.into_iter();
        let mut counting = loads.filter(|own| own.kind == LoadKind::File && own.state().is_none());
        Some(counting.next().filter(|own| own.has_file))
    };
    let last = follow(source, find).last;
    let open = move |load: LoadSummary| {
        editor
            .desk
            .take_from(kept_file_path(load.number), load.file_name);
    };
    let offered = move || {
        let is_free = matches!(*editor.desk.state.read(), State::Empty | State::Refused(_));
        last.get().flatten().filter(|_| is_free)
    };
    Effect::new(move |_| {
        if last.read().is_some() && untrack(|| address.get("file")) == "last" {
            untrack(|| address.replace(address.with(&[("file", "")])));
            untrack(offered).into_iter().for_each(open);
        }
    });
    move || {
        let load = offered()?;
        let label = format!("Open the last file, {}", load.file_name);
        Some(view! {
            <button class="link last-file" on:click=move |_| open(load.clone())>{label}</button>
        })
    }
}
