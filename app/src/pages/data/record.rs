//! One record: its series as a chart and a table, its events and its properties.

use engine::catalog::RecordDetail;
use engine::history::Chosen;
use engine::preview::{EventRow, EventTable, PAGE_ROWS};
use engine::series::{SeriesKey, SeriesValues};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use super::download::{Source, take_away};
use super::overlay::Overlay;
use super::past::{EventHistory, PastBanner, as_of, as_of_button};
use super::properties::Properties;
use crate::calls;
use crate::me::may_edit;
use crate::parts::{
    Address, Bound, FormDialog, Pager, SeriesList, SeriesView, Tabs, Title, awaited,
    editors_opener, events_table, kept_cell, list_query, opener, task,
};
use crate::paths::{load_path, loader_path};

/// What is below the list of series.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
enum Shown {
    Series(Vec<SeriesValues>),
    Events(EventTable, usize),
}

#[component]
pub fn Record() -> impl IntoView {
    let (parameters, address, query) = (use_params_map(), Address::here(), list_query());
    let id = Memo::new(move |before: Option<&String>| {
        parameters
            .read()
            .get("id")
            .or(before.cloned())
            .unwrap_or_default()
    });
    // Counts the changes made here, which the series follow.
    let revision = RwSignal::new(0);
    let (moment, on_change) = (as_of(), Callback::new(move |()| *revision.write() += 1));
    let asked = move || (id.get(), moment.get(), revision.get());
    let record = Resource::new(asked, |own| calls::data::record(own.0, own.1));
    let source = move || {
        (
            asked(),
            address.get("show"),
            address.get("tab"),
            query.get().page,
        )
    };
    let shown = Resource::new(
        source,
        move |((id, moment, _), show, tab, page)| async move {
            if tab == "events" {
                let (table, total) = calls::data::events(id, page as usize, moment).await?;
                return Ok(Shown::Events(table, total));
            }
            let keys = keys(&id, &listed(&show, Some(&record.await?)));
            let series = match keys.first().filter(|_| tab == "releases") {
                Some(first) => calls::history::releases(first.clone()).await,
                None => calls::data::series(keys, moment).await,
            };
            series.map(Shown::Series)
        },
    );
    let below = move |shown| match shown {
        Shown::Series(series) if series.is_empty() => {
            view! { <p class="empty">"Tick a series to see it."</p> }.into_any()
        }
        Shown::Series(series) => view! { <SeriesView series /> }.into_any(),
        Shown::Events(table, total) => {
            let turn = move |page: usize| address.replace(address.on_page(page));
            let page = Bound::new(move || query.get().page as usize, turn);
            let table = events_table(&id.get(), table, |row| origin(&id.get(), row, on_change));
            view! { {table} <Pager page total size=PAGE_ROWS /> }.into_any()
        }
    };
    view! {
        <PastBanner />
        <div class="record">
            {awaited(record, move |record| view! { <Overview record on_change /> })}
            <div class="record-values">{awaited(shown, below)}</div>
        </div>
    }
    .into_any()
}

/// The series that an address shows: those that it lists, or else the record's first.
fn listed(show: &str, record: Option<&RecordDetail>) -> Vec<String> {
    let first = record
        .and_then(|own| own.series.first())
        .filter(|_| show.is_empty());
    let named = show
        .split(',')
        .filter(|own| !own.is_empty())
        .map(str::to_owned);
    named
        .chain(first.map(|own| own.key.series.clone()))
        .collect()
}

fn keys(record: &str, listed: &[String]) -> Vec<SeriesKey> {
    listed
        .iter()
        .map(|own| own.parse().unwrap_or_else(|_| SeriesKey::new(record, own)))
        .collect()
}

fn origin(record: &str, row: &EventRow, on_change: Callback<()>) -> AnyView {
    let event = Chosen {
        record: record.to_owned(),
        list: row.list.clone(),
        event: row.id.clone(),
    };
    let load = row.load.unwrap_or_default();
    view! {
        <span class="origin">
            {kept_cell(load, row.place)}
            " "
            <a href=load_path(load)>{format!("load {load}")}</a>
            {opener("link", "History", move |on_close| view! {
                <EventHistory event=event.clone() on_change on_close />
            })}
        </span>
    }
    .into_any()
}

fn remove(record: String, on_close: Callback<()>) -> AnyView {
    let (address, title) = (Address::here(), format!("Remove {record}?"));
    let whole = Chosen {
        record,
        list: String::new(),
        event: String::new(),
    };
    let submit = task(async move || {
        let report = calls::history::remove(vec![whole.clone()]).await?;
        address.go(load_path(report.load.unwrap_or_default()));
        Ok(())
    });
    view! {
        <FormDialog title button="Remove it" danger=true submit on_close>
            <p>
                "The record goes, with all its events and series, as a load that you can undo. A \
                 later file that has it brings it back."
            </p>
        </FormDialog>
    }
    .into_any()
}

#[component]
fn Overview(record: RecordDetail, on_change: Callback<()>) -> impl IntoView {
    let (address, stored) = (Address::here(), StoredValue::new(record.clone()));
    let shown = Bound::new(
        move || stored.with_value(|own| listed(&address.get("show"), Some(own))),
        // A lone comma stands for none, since nothing would stand for the first.
        move |all: Vec<String>| {
            let show = if all.is_empty() {
                ",".to_owned()
            } else {
                all.join(",")
            };
            let tab = Some(address.get("tab"))
                .filter(|own| own != "events")
                .unwrap_or_default();
            address.replace(address.with(&[("show", &show), ("tab", &tab)]));
        },
    );
    let id = move || stored.read_value().id.clone();
    let other = move |key: String| {
        let label = format!("{key} ×");
        view! {
            <button
                class="chip"
                title="Take it off the chart"
                on:click=move |_| shown.update(|all| all.retain(|own| *own != key))
            >
                {label}
            </button>
        }
    };
    let others = move || {
        shown
            .get()
            .into_iter()
            .filter(|own| own.contains(':'))
            .map(other)
            .collect_view()
    };
    let tabs = [
        ("", "Chart and table"),
        ("events", "Events and their cells"),
        ("releases", "Earlier releases"),
    ];
    let tabs = tabs.map(|own| (own.0, own.1.to_owned())).into();
    let is_now = as_of().get_untracked().is_empty();
    let sources = move || {
        let series = Some(keys(&id(), &shown.get())).filter(|own| !own.is_empty());
        (
            id(),
            series
                .map(Source::Series)
                .into_iter()
                .chain([Source::Record(id())])
                .collect(),
        )
    };
    let loader = record.loaders.first().filter(|_| is_now && may_edit());
    let more_series = loader.map(|code| {
        let href = Address::of(
            &loader_path(code),
            [("file", "last"), ("tab", "series"), ("record", &id())],
        );
        view! { <a href=href>"Convert it, or add series"</a> }
    });
    let title = record.name.clone().unwrap_or_else(id);
    view! {
        <Title text=title.clone() />
        <header class="page-head">
            <div class="identity">
                <h1>{title}</h1>
                {record.name.is_some().then(|| view! { <code>{id()}</code> })}
                <span class="badge">{record.kind.clone()}</span>
            </div>
            {is_now.then(|| editors_opener("plain", "Remove", move |close| remove(id(), close)))}
            {as_of_button()}
            {take_away(sources)}
        </header>
        <div class="record-series">
            <SeriesList series=record.series.clone() shown />
            <div class="tools">
                {others}
                {opener("link", "Overlay another record's series", move |on_close| view! {
                    <Overlay shown on_close />
                })}
                {more_series}
            </div>
            <Tabs label="Views of the record" tabs />
        </div>
        <Properties record on_change />
    }
    .into_any()
}
