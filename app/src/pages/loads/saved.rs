//! One load: what it changed, its notes, its file, and the loader as it then was.

use engine::access::Role;
use engine::catalog::{LoadDetail, LoadSummary};
use engine::changes::Subject;
use engine::history::LoadKind;
use engine::wording::count;
use leptos::prelude::*;

use super::undoing::{Purge, Undo, may_undo};
use super::{notes, number};
use crate::calls;
use crate::me::may;
use crate::parts::{
    Address, Bound, Changes, FactChanges, FormDialog, KeptFile, SettingList, Tabs, Text, Time,
    Title, awaited, opener, table_changes, task,
};
use crate::paths::{load_path, loader_path};

#[component]
pub fn Load() -> impl IntoView {
    let (number, address) = (number(), Address::here());
    let load = Resource::new(move || number.get(), calls::loads::find);
    let on_change = Callback::new(move |()| load.refetch());
    let tab = Memo::new(move |_| address.get("tab"));
    awaited(load, move |load| {
        let (summary, report) = (load.summary.clone(), &load.summary.report);
        let noted = report.warnings.len() + report.left_out.len();
        let tabs = [
            Some(("", "Changes".to_owned())),
            (noted > 0).then(|| ("notes", count(noted, "note"))),
            (summary.has_file && !load.sheets.is_empty()).then(|| ("file", "File".to_owned())),
            Some(("loader", "Loader".to_owned())),
        ];
        view! {
            <div class="load-page">
                <Head load=summary on_change />
                <Tabs label="Views of the load" tabs=tabs.into_iter().flatten().collect() />
                {move || {
                    let tab = tab.get();
                    untrack(|| body(&load, &tab, address))
                }}
            </div>
        }
    })
}

#[component]
fn Head(load: LoadSummary, on_change: Callback<()>) -> impl IntoView {
    let (number, title) = (load.number, format!("Load {}", load.number));
    let file = load.has_file.then(|| crate::paths::kept_file_path(number));
    let (report, has_series) = (&load.report, load.report.has_series());
    let made = if load.kind == LoadKind::File {
        report.summary()
    } else {
        report.reversal()
    };
    let load_id = report
        .load_id
        .clone()
        .map(|own| view! { " Its load id is " <code>{own}</code> "." });
    let rejected = (report.rejected > 0 && load.has_file).then(|| {
        let text = format!(
            "Download the {} with a bad cell",
            count(report.rejected, "row")
        );
        view! { " " <a href=format!("/api/v1/loads/{number}/rejected") target="_blank">{text}</a> }
    });
    let may_purge = may(Role::Administrator) && load.kind == LoadKind::File && !load.is_purged;
    let link = |text: &str, load: i32| {
        view! { " " <a href=load_path(load)>{format!("{text} {load}.")}</a> }
    };
    view! {
        <Title text=title.clone() />
        <header class="page-head">
            <div class="identity">
                <h1>{title}</h1>
                <a href=file target="_blank">{load.title()}</a>
                {load.state().map(|own| view! { <span class="badge warning">{own}</span> })}
            </div>
            {may_purge.then(|| opener("plain", "Purge", move |on_close| view! {
                <Purge number on_change on_close />
            }))}
            {has_series.then(|| view! {
                {opener("plain", "Compare", move |on_close| view! { <Compare number on_close /> })}
                <a class="button plain" href=format!("/data?as_of={number}")>
                    "Data as of this load"
                </a>
            })}
            {may_undo(&load).then(|| view! {
                <a class="button" href=format!("{}?tab=undo", load_path(number))>"Undo"</a>
            })}
        </header>
        <div class="summary">
            <p>{made} " " {has_series.then(|| report.changes.summary())} {load_id} {rejected}</p>
            <p class="quiet">
                {format!("By {}, ", load.author)}
                <Time at=load.loaded_at />
                {load.confirmed_by.map(|own| format!(", confirmed by {own}"))}
                "."
                {load.target.map(|own| link("See load", own))}
                {load.undone_by.map(|own| link("Undone by load", own))}
            </p>
        </div>
    }
    .into_any()
}

fn body(load: &LoadDetail, tab: &str, address: Address) -> AnyView {
    let (summary, number) = (&load.summary, load.summary.number);
    let padded = |content: AnyView| {
        view! { <div class="tab-page padded" tabindex="0">{content}</div> }.into_any()
    };
    match tab {
        "undo" => view! { <Undo number report=summary.report.clone() /> }.into_any(),
        "file" => view! { <KeptFile of=Subject::Load(number) /> }.into_any(),
        "notes" => padded(notes(
            summary
                .report
                .warnings
                .iter()
                .chain(&summary.report.left_out),
        )),
        "loader" => padded(loader(load)),
        _ if summary.is_purged => {
            view! { <p class="empty">"Its values were purged."</p> }.into_any()
        }
        _ if summary.report.graph.is_some() => {
            view! { <FactChanges subject=Some(Subject::Load(number)) /> }.into_any()
        }
        _ if !summary.report.tables.is_empty() => table_changes(summary.report.tables.clone()),
        _ => {
            let other = Memo::new(move |_| address.get("since").parse::<i32>().ok());
            let subject = move || {
                Some(
                    other
                        .get()
                        .map_or(Subject::Load(number), |own| Subject::Between(own, number)),
                )
            };
            let compared = move || {
                let text = format!(
                    "Old is as of load {}, and new as of load {number}.",
                    other.get()?
                );
                Some(view! {
                    <div class="banner inset">
                        <p>{text}</p>
                        <a href=address.with(&[("since", "")])>"Show this load's own changes"</a>
                    </div>
                })
            };
            view! { {compared} <Changes subject=Signal::derive(subject) /> }.into_any()
        }
    }
}

fn loader(load: &LoadDetail) -> AnyView {
    let summary = &load.summary;
    let link = (!summary.loader_deleted).then(|| loader_path(&summary.loader_code));
    let is_deleted = summary.loader_deleted || load.is_version_deleted;
    view! {
        <div class="group narrow">
            <h2>
                <a href=link>{summary.loader_name.clone()}</a>
                {format!(", version {}, as this load used it ", summary.version)}
                {is_deleted.then(|| view! { <span class="badge">"since deleted"</span> })}
            </h2>
            <SettingList settings=load.definition.describe() />
        </div>
    }
    .into_any()
}

#[component]
fn Compare(number: i32, on_close: Callback<()>) -> impl IntoView {
    let (address, other) = (Address::here(), RwSignal::new(String::new()));
    let submit = task(async move || {
        let other = calls::loads::find(other.get().trim().parse().unwrap_or(0))
            .await?
            .summary
            .number;
        address.go(format!(
            "{}?since={}",
            load_path(number.max(other)),
            number.min(other)
        ));
        Ok(())
    });
    view! {
        <FormDialog title=format!("Compare load {number}") button="Compare them" submit on_close>
            <Text label="With the load numbered" value=Bound::of(other) />
            <p class="hint">"You see the records of both, as each of the two left them."</p>
        </FormDialog>
    }
    .into_any()
}
