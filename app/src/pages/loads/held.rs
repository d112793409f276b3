//! A load that waits: what it would change now, to confirm or to discard.

use engine::address::Place;
use engine::catalog::Comparison;
use engine::changes::Subject;
use engine::history::HeldLoad;
use leptos::prelude::*;

use super::{notes, number};
use crate::calls::{self, Failure};
use crate::me::Me;
use crate::parts::{
    Address, Alert, Changes, Differences, FactChanges, FormDialog, KeptFile, Tabs, Time, Title,
    awaited, opener, submission, table_changes, task,
};
use crate::paths::{held_path, load_path, loader_path};

#[component]
pub fn Held() -> impl IntoView {
    let (number, address) = (number(), Address::here());
    let held = Resource::new(move || number.get(), calls::history::preview_held);
    let submit = task(async move || {
        let digest = held.await?.1.digest;
        let confirmed = calls::history::confirm(number.get(), digest).await;
        let load = confirmed.inspect_err(|_| held.refetch())?.load;
        let load =
            load.ok_or_else(|| Failure::Refused("The file no longer fits its loader.".to_owned()))?;
        address.go(load_path(load));
        Ok(())
    });
    let (is_busy, failure, confirm) = submission(submit, Callback::new(|()| ()));
    let tab = Memo::new(move |_| address.get("tab"));
    awaited(
        held,
        move |(held, Comparison { report, .. }, differences): (HeldLoad, _, _)| {
            let (number, is_own) = (
                held.number,
                held.needs_approval && held.author == Me::get().name,
            );
            let verb = if held.needs_approval {
                "Approve"
            } else {
                "Confirm"
            };
            let is_barred = is_own || !report.problems.is_empty();
            let cell = move |place: Place| {
                let href = format!("{}?tab=file&cell={}", held_path(number), place.0);
                view! {
                    <a class="cell-link" href=href>
                        {place.to_string()}
                    </a>
                }
                .into_any()
            };
            let (tables, has_series) = (report.tables.clone(), report.has_series());
            let is_graph = report.graph.is_some();
            let names = [vec![held.file_name.clone()], held.other_files.clone()]
                .concat()
                .join(", ");
            let body = move || match tab.get().as_str() {
                "file" => view! { <KeptFile of=Subject::Held(number) /> }.into_any(),
                _ if is_graph => {
                    view! { <FactChanges subject=Some(Subject::Held(number)) /> }.into_any()
                }
                _ if !has_series => table_changes(tables.clone()),
                _ => view! { <Changes subject=Some(Subject::Held(number)) own_cell=cell /> }
                    .into_any(),
            };
            view! {
                <Title text="Held load" />
                <div class="load-page">
                    <header class="page-head">
                        <div class="identity">
                            <h1>{names}</h1>
                            <a href=loader_path(&held.loader_code)>{held.loader_code.clone()}</a>
                            <span class="badge warning">"held"</span>
                        </div>
                        {opener("plain", "Discard", move |on_close| discard(number, on_close))}
                        <form on:submit=confirm>
                            <button class="primary" disabled=move || is_busy.get() || is_barred>
                                {verb}
                                " and load"
                            </button>
                        </form>
                    </header>
                    <div class="summary">
                        <Alert message=failure />
                        <p>{report.summary()} " " {has_series.then(|| report.changes.summary())}</p>
                        <p class="quiet">
                            {format!("Sent by {}, ", held.author)} <Time at=held.held_at /> "."
                            {is_own.then_some(" Someone else must approve it.")}
                        </p>
                        {notes(
                            report
                                .problems
                                .iter()
                                .chain(&report.warnings)
                                .chain(report.left_out.iter().filter(|_| !has_series)),
                        )}
                        {held
                            .changes_loader
                            .then(|| {
                                view! {
                                    <p>
                                        <strong>
                                            "It also saves these settings of the loader:"
                                        </strong>
                                    </p>
                                    <div class="held-settings">
                                        <Differences differences />
                                    </div>
                                }
                            })}
                    </div>
                    <Tabs
                        label="Views of the load"
                        tabs=vec![("", "Changes".to_owned()), ("file", "File".to_owned())]
                    />
                    {body}
                </div>
            }
        },
    )
}

fn discard(number: i32, on_close: Callback<()>) -> AnyView {
    let address = Address::here();
    let submit = task(async move || {
        calls::history::discard(number)
            .await
            .map(|()| address.go("/loads".to_owned()))
    });
    view! {
        <FormDialog title="Discard this file?" button="Discard it" danger=true submit on_close>
            <p>"It is not loaded, and no stored data changes."</p>
        </FormDialog>
    }
    .into_any()
}
