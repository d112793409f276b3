//! The table of one kind of change.

use engine::address::Place;
use engine::changes::{ChangeRow, ChangesPage, Kind};
use engine::history::Chosen;
use leptos::prelude::*;

use super::State;
use crate::calls;
use crate::parts::{Alert, Chart, Dialog, follow, opener, rounded, value_cell};
use crate::paths::{load_path, record_path};

/// A link that opens a load's file at a cell.
pub fn kept_cell(load: i32, place: Place) -> AnyView {
    let href = format!("{}?tab=file&cell={}", load_path(load), place.0);
    (place != Place::NONE)
        .then(|| view! { <a class="cell-link" href=href>{place.to_string()}</a> })
        .into_any()
}

/// Which columns say anything of a kind.
#[derive(Clone, Copy)]
struct Columns {
    kind: Kind,
    ticks: bool,
    event: bool,
    old: bool,
    new: bool,
    difference: bool,
}

pub(super) fn table(state: State, page: ChangesPage) -> AnyView {
    let Some(kind) = page.kind.filter(|_| !page.rows.is_empty()) else {
        let text = if state.filter.get() == Default::default() {
            "Nothing changes."
        } else {
            "Nothing matches."
        };
        return view! { <p class="empty">{text}</p> }.into_any();
    };
    let any = |has: fn(&ChangeRow) -> bool| page.rows.iter().any(has);
    let columns = Columns {
        kind,
        ticks: kind.is_absent() && state.on_removed.is_some(),
        event: any(|own| own.time.is_some()),
        old: any(|own| own.old.is_some()) && !matches!(kind, Kind::Unchanged | Kind::Kept),
        new: any(|own| own.new.is_some()),
        difference: matches!(kind, Kind::Revised | Kind::Rounding),
    };
    let heading = |is_shown: bool, class: &'static str, text: &'static str| {
        is_shown.then(|| view! { <th class=class>{text}</th> })
    };
    let old = if columns.new { "Old" } else { "Stored" };
    let number = if columns.event { "number" } else { "" };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Changes">
                <thead>
                    <tr>
                        {[
                            heading(columns.ticks, "tick", ""),
                            heading(true, "", "Record"),
                            heading(columns.event, "", "Date"),
                            heading(columns.old || columns.new, "", "What"),
                            heading(columns.old, number, old),
                            heading(columns.new, number, if columns.old { "New" } else { "Value" }),
                            heading(columns.difference, "number", "Difference"),
                            heading(columns.difference, "number", "Percent"),
                            heading(true, "", "Cell"),
                            heading(columns.event, "", ""),
                        ]}
                    </tr>
                </thead>
                <tbody>
                    {page.rows.into_iter().map(|own| row(state, columns, own)).collect_view()}
                </tbody>
            </table>
        </div>
    }
    .into_any()
}

fn signed(number: f64, text: String) -> String {
    if number > 0.0 {
        format!("+{text}")
    } else {
        text
    }
}

fn row(state: State, columns: Columns, row: ChangeRow) -> AnyView {
    let (difference, percent) = row.difference().unzip();
    let differences = [
        difference.map(|own| signed(own, rounded(own))),
        percent
            .flatten()
            .map(|own| signed(own, format!("{own:.1}%"))),
    ];
    let cell = match (row.load, state.own_cell) {
        (Some(load), _) => kept_cell(load, row.place),
        (None, Some(own)) if row.place != Place::NONE => own.run(row.place),
        _ => ().into_any(),
    };
    let is_stored = row.load.is_some() || row.old.is_some() || columns.kind == Kind::AbsentRecord;
    let (charted, link) = (row.clone(), is_stored.then(|| record_path(&row.record)));
    let chart = move |on_close| view! { <Lines state row=charted.clone() on_close /> };
    view! {
        <tr>
            {columns.ticks.then(|| tick(state, row.clone().into()))}
            <td class="clipped" title=row.record.clone()>
                <a class="id" href=link>{row.record.clone()}</a>
            </td>
            {columns.event.then(|| view! { <td>{row.time.map(|own| own.short())}</td> })}
            {(columns.old || columns.new).then(|| view! {
                <td class="quiet" title=format!("{} {}", row.list, row.event)>
                    {row.field.clone()}
                </td>
            })}
            {columns.old.then(|| value_cell(row.old.as_ref()))}
            {columns.new.then(|| value_cell(row.new.as_ref()))}
            {columns.difference.then(|| differences.map(|own| view! {
                <td class="number">{own}</td>
            }))}
            <td>{cell}</td>
            {columns.event.then(|| view! { <td>{opener("link", "Chart", chart)}</td> })}
        </tr>
    }
    .into_any()
}

fn tick(state: State, own: Chosen) -> AnyView {
    let (label, ticked) = (format!("Choose {} {}", own.record, own.event), own.clone());
    view! {
        <td class="tick">
            <input
                type="checkbox"
                aria-label=label
                prop:checked=move || state.chosen.read().contains(&ticked)
                on:change:target=move |event| {
                    state.chosen.write().retain(|other| *other != own);
                    state.chosen.write().extend(event.target().checked().then(|| own.clone()));
                }
            />
        </td>
    }
    .into_any()
}

#[component]
fn Lines(state: State, row: ChangeRow, on_close: Callback<()>) -> impl IntoView {
    let title = format!("{} of {}, old and new", row.field, row.record);
    let source = move || Some((state.subject.get()?, row.clone()));
    let lines = follow(source, async |(subject, row)| {
        Some(calls::history::change_lines(subject, row).await)
    })
    .last;
    view! {
        <Dialog title on_close>
            <Alert message=Signal::derive(move || Some(lines.get()?.err()?.to_string())) />
            <div class="lines-chart">
                {move || Some(view! { <Chart series=lines.get()?.ok()?.into() /> })}
            </div>
            <footer><button on:click=move |_| on_close.run(())>"Close"</button></footer>
        </Dialog>
    }
    .into_any()
}
