//! What a file, a load or an undo changes in a graph, each fact with its cell.

use std::time::Duration;

use engine::changes::Subject;
use engine::graph::{Class, FactFilter, FactRow, FactsPage, State};
use engine::preview::PAGE_ROWS;
use engine::wording::grouped;
use leptos::prelude::*;

use super::{Alert, Bound, Followed, Pager, file_cell, kept_cell, part};
use crate::calls;

const PAUSE: Duration = Duration::from_millis(150);

#[component]
pub fn FactChanges(#[prop(into)] subject: Signal<Option<Subject>>) -> impl IntoView {
    let (filter, found) = (
        Bound::of(RwSignal::new(FactFilter::default())),
        Followed::default(),
    );
    let source = move || Some((subject.get()?, filter.get()));
    found.follow(PAUSE, source, async |(subject, filter)| {
        Some(calls::graphs::changes(subject, filter).await)
    });
    let shown = move || found.last.get()?.ok();
    let total = Signal::derive(move || shown().map_or(0, |own| own.total));
    let search = move |search| filter.update(|own| (own.search, own.page) = (search, 0));
    let body = move || match found.last.get() {
        None => view! { <p class="empty waiting">"Comparing…"</p> }.into_any(),
        Some(Ok(page)) => untrack(|| table(page.rows)),
        Some(Err(_)) => ().into_any(),
    };
    view! {
        <div class="tab-page changes" aria-busy=move || found.is_stale.get().to_string()>
            <div class="tools" role="group" aria-label="Kinds of change">
                {move || shown().map(|own| kinds(&own, filter))}
            </div>
            <div class="tools">
                <input
                    type="search"
                    aria-label="Filter the changes"
                    placeholder="Filter by node, key or value"
                    on:input:target=move |event| search(event.target().value())
                />
                <Pager page=part!(filter.page) total size=PAGE_ROWS />
            </div>
            <Alert message=Signal::derive(move || Some(found.last.get()?.err()?.to_string())) />
            {body}
        </div>
    }
    .into_any()
}

fn kinds(page: &FactsPage, filter: Bound<FactFilter>) -> AnyView {
    let button = move |label: String, count: usize, (class, state)| {
        let is_pressed = filter.watch(move |own| (own.class, own.state) == (class, state));
        let press =
            move |_| filter.update(|own| (own.class, own.state, own.page) = (class, state, 0));
        view! {
            <button class="plain" aria-pressed=move || is_pressed.get().to_string() on:click=press>
                {label} " " <strong>{grouped(count)}</strong>
            </button>
        }
    };
    let counts = page.counts.each().map(|own| own.each());
    let mut buttons = vec![button(
        "All".to_owned(),
        counts.iter().flatten().sum(),
        (None, None),
    )];
    for (state, word) in State::ALL {
        for (class, noun) in Class::ALL {
            let label = format!("{}{} {noun}s", word[..1].to_uppercase(), &word[1..]);
            let count = counts[class as usize][state as usize];
            buttons.extend((count > 0).then(|| button(label, count, (Some(class), Some(state)))));
        }
    }
    buttons.into_any()
}

fn table(rows: Vec<FactRow>) -> AnyView {
    if rows.is_empty() {
        return view! { <p class="empty">"There are no such changes."</p> }.into_any();
    }
    let row = |own: FactRow| {
        let badge = ["badge new", "badge warning", "badge", "badge warning"][own.state as usize];
        let old = own
            .old
            .filter(|old| !old.is_empty() && own.state != State::Unchanged);
        let arrow = (own.class == Class::Relation).then_some("→ ");
        let cell = own
            .load
            .map_or_else(|| file_cell(own.place), |load| kept_cell(load, own.place));
        view! {
            <tr>
                <td><span class=badge>{own.state.name()}</span> " " {own.class.name()}</td>
                <td class="clipped" title=own.node.clone()><code>{own.node.clone()}</code></td>
                <td>{own.key}</td>
                <td class="wide">
                    {arrow} {old.map(|own| view! { <del>{own}</del> " " })} {own.new}
                </td>
                <td>{cell}</td>
            </tr>
        }
    };
    let headings = ["Change", "Node", "Key", "Value or target", "Cell"];
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Changes">
                <thead><tr>{headings.map(|own| view! { <th>{own}</th> })}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
