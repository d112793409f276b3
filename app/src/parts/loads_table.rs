use engine::catalog::LoadSummary;
use engine::definition::Code;
use engine::paging::{ListQuery, Page, Sort};
use engine::wording::grouped;
use leptos::prelude::*;

use super::{SortBy, Time, awaited, list_query, list_table};
use crate::calls;
use crate::pages::may_undo;
use crate::paths::{load_path, loader_path};

/// The loads of every loader, or of one.
#[component]
pub fn LoadsTable(
    #[prop(optional)] loader: Option<Code>,
    /// Changes when there is a new load to show.
    #[prop(optional, into)]
    revision: Signal<u32>,
) -> impl IntoView {
    let (query, names_loaders) = (list_query(), loader.is_none());
    let source = move || {
        let loader = loader.clone();
        (
            ListQuery {
                loader,
                ..query.get()
            },
            revision.get(),
        )
    };
    let loads = Resource::new(source, |(query, _)| calls::loads::list(query));
    awaited(loads, move |page: Page<LoadSummary>| {
        if page.total == 0 {
            let text = match query.get().search.trim() {
                "" => "Nothing has been loaded yet.".to_owned(),
                search => format!("No load matches “{search}”."),
            };
            return view! { <p class="empty">{text}</p> }.into_any();
        }
        let has_series = page.items.iter().any(|own| own.report.has_series());
        let counts = ["Records", "Series", "Events", "New", "Revised", "Unchanged"];
        let headings = view! {
            <th class="number">"Load"</th>
            <SortBy label="When" sort=Sort::Newest />
            <th>"Who"</th>
            {names_loaders.then(|| view! {
                <SortBy label="Loader" sort=Sort::Code />
            })}
            <SortBy label="File" sort=Sort::Name />
            <th>"Version"</th>
            <th><span class="unseen">"Actions"</span></th>
            {has_series.then(|| counts.map(|name| view! { <th class="number">{name}</th> }))}
            <th>{if has_series { "Dates" } else { "What it saved" }}</th>
        };
        list_table("Loads", headings, page, |load| row(load, names_loaders))
    })
}

fn row(load: LoadSummary, names_loader: bool) -> impl IntoView {
    let (report, changes) = (&load.report, load.report.changes);
    let link = load_path(load.number);
    let (title, state) = (load.title(), load.state());
    let undo = may_undo(&load).then(|| view! { <a href=format!("{link}?tab=undo")>"Undo"</a> });
    let loader = if load.loader_deleted {
        view! { {load.loader_name} " " <span class="badge">"deleted"</span> }.into_any()
    } else {
        view! { <a href=loader_path(&load.loader_code)>{load.loader_name}</a> }.into_any()
    };
    let counts = [
        report.records,
        report.series,
        report.events,
        changes.new,
        changes.revised,
        changes.unchanged,
    ];
    let count = |count| view! { <td class="number" class:quiet={count == 0}>{grouped(count)}</td> };
    let made = match (report.has_series(), load.target) {
        (true, _) => view! { {counts.map(count)} <td>{report.dates()}</td> }.into_any(),
        (false, target) => {
            let text = target.map_or_else(|| report.summary(), |_| report.reversal());
            let load_id = report
                .load_id
                .clone()
                .map(|own| view! { " " <span class="badge">{own}</span> });
            view! { <td colspan="7" class="wide">{text}{load_id}</td> }.into_any()
        }
    };
    view! {
        <tr>
            <td class="number"><a href=link.clone()>{load.number}</a></td>
            <td><Time at=load.loaded_at /></td>
            <td>{load.author}</td>
            {names_loader.then(|| view! { <td class="clipped">{loader}</td> })}
            <td class="clipped" title=title.clone()>
                {state.map(|own| view! { <span class="badge">{own}</span> " " })}
                <a href=link.clone()>{title.clone()}</a>
            </td>
            <td><a href=format!("{link}?tab=loader")>{format!("v{}", load.version)}</a></td>
            <td>{undo}</td>
            {made}
        </tr>
    }
}

pub fn load_link(number: i32) -> impl IntoView {
    view! { <a href=load_path(number)>{format!("Load {number}")}</a> }
}
