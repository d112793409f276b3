//! Undoing a load, after a look at what that does, and purging one.

use engine::access::Role;
use engine::catalog::LoadSummary;
use engine::changes::Subject;
use engine::report::Report;
use engine::wording::count;
use leptos::prelude::*;

use crate::calls::{self, Failure};
use crate::me::{Me, may, may_edit};
use crate::parts::{
    Address, Alert, Bound, Changes, FactChanges, FormDialog, Text, follow, submission,
    table_changes, task,
};
use crate::paths::load_path;

pub fn may_undo(load: &LoadSummary) -> bool {
    let is_final = load.target.is_some() && !load.report.tables.is_empty();
    !is_final
        && load.state().is_none()
        && (may_edit() || may(Role::Uploader) && load.author == Me::get().name)
}

/// `report` is that of the load.
#[component]
pub fn Undo(number: i32, report: Report) -> impl IntoView {
    let (address, attempts) = (Address::here(), Trigger::new());
    let source = move || {
        attempts.track();
        Some(number)
    };
    let preview = follow(source, async |own| {
        Some(calls::history::preview_undo(own).await)
    });
    let found = move || preview.last.get()?.ok();
    let submit = task(async move || {
        let undone = calls::history::undo(number, found().ok_or(Failure::Unreachable)?.1).await;
        let load = undone
            .inspect_err(|_| attempts.notify())?
            .load
            .unwrap_or_default();
        address.go(load_path(load));
        Ok(())
    });
    let (is_busy, failure, run) = submission(submit, Callback::new(|()| ()));
    let text = move || match found() {
        Some((report, _)) if report.graph.is_some() => {
            format!("Undoing it changes {}", report.reversal())
        }
        Some((report, _)) if !report.tables.is_empty() => report.reversal(),
        Some((report, _)) => format!(
            "Undoing it changes {}. {}",
            count(report.records, "record"),
            report.changes.summary()
        ),
        None => "Working out what an undo would do…".to_owned(),
    };
    let (is_graph, has_series) = (report.graph.is_some(), report.has_series());
    let subject = Signal::derive(move || source().map(Subject::Undo));
    let changes = move || match () {
        () if is_graph => view! { <FactChanges subject /> }.into_any(),
        () if has_series => view! { <Changes subject /> }.into_any(),
        () => (move || found().map(|own| table_changes(own.0.tables))).into_any(),
    };
    let refusal = Signal::derive(move || Some(preview.last.get()?.err()?.to_string()));
    view! {
        <div class="inset">
            <Alert message=refusal />
            <Alert message=failure />
        </div>
        <Show when=move || refusal.read().is_none()>
            <form class="banner warning inset" on:submit=run>
                <p>{text}</p>
                <a class="button plain" href=load_path(number)>
                    "Cancel"
                </a>
                <button class="primary" disabled=move || is_busy.get() || preview.is_stale.get()>
                    {format!("Undo load {number}")}
                </button>
            </form>
            {changes()}
        </Show>
    }
    .into_any()
}

#[component]
pub fn Purge(number: i32, on_change: Callback<()>, on_close: Callback<()>) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let submit = task(async move || {
        if typed.get().trim() != number.to_string() {
            return Err(Failure::Refused(format!(
                "Type {number} to purge this load."
            )));
        }
        calls::history::purge(number)
            .await
            .map(|()| on_change.run(()))
    });
    view! {
        <FormDialog
            title=format!("Purge load {number}?")
            button="Purge it for good"
            danger=true
            submit
            on_close
        >
            <p>
                "Its file, values, notes and samples go for good, from history too, and what it \
                 replaced comes back. What another load's file held too stays. This cannot be \
                 undone."
            </p>
            <Text label="The load's number, to confirm" value=Bound::of(typed) />
        </FormDialog>
    }
    .into_any()
}
