//! One table's rows. What is searched for, filtered and sorted by stands in the address.

use std::time::Duration;

use engine::tables::{Comparer, Kind, RowQuery, RowsPage, StoredColumn, TableSummary};
use engine::wording::count;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use crate::calls;
use crate::pages::data::{Source, take_away};
use crate::parts::{
    Address, Alert, Followed, Pager, Search, Title, awaited, column_class, row_cells,
};
use crate::paths::load_path;

const PAGE: usize = 100;

/// The key of a column's filter in the address.
fn key(column: &StoredColumn) -> String {
    format!("where.{}", column.name)
}

/// With no sign before it, a text is looked for within a cell, and anything else must be equal.
fn filter(column: &StoredColumn, typed: &str) -> Option<String> {
    let is_text = !column.kind.kind.is_number() && column.kind.kind != Kind::Boolean;
    let sign = match Comparer::leading(typed) {
        Some(_) => "",
        None if is_text => "~",
        None => "=",
    };
    (!typed.is_empty()).then(|| format!("{}{sign}{typed}", column.name))
}

#[component]
pub fn Table() -> impl IntoView {
    let parameters = use_params_map();
    // It stays while the page is being left.
    let name = Memo::new(move |before: Option<&String>| {
        parameters
            .read()
            .get("name")
            .or(before.cloned())
            .unwrap_or_default()
    });
    awaited(
        Resource::new(move || name.get(), calls::tables::find),
        |table| view! { <Browser table /> },
    )
}

#[component]
fn Browser(table: TableSummary) -> impl IntoView {
    let (address, name, columns) = (
        Address::here(),
        StoredValue::new(table.name.clone()),
        StoredValue::new(table.columns.clone()),
    );
    let query = Memo::new(move |_| RowQuery {
        table: name.get_value(),
        search: address.get("search"),
        filters: columns
            .read_value()
            .iter()
            .filter_map(|own| filter(own, address.get(&key(own)).trim()))
            .collect(),
        sort: address.get("sort"),
        load: address.get("load").parse().ok(),
        ..RowQuery::default()
    });
    let page = address.paging();
    let rows = Followed::default();
    let paged = move || {
        Some(RowQuery {
            offset: (page.get().saturating_mul(PAGE)) as u64,
            limit: Some(PAGE as u64),
            ..query.get()
        })
    };
    rows.follow(Duration::from_millis(120), paged, async |own| {
        Some(calls::tables::rows(own).await)
    });
    let found = move || rows.last.get().and_then(Result::<RowsPage, _>::ok);
    let total =
        Signal::derive(move || found().map_or(0, |own| own.total.try_into().unwrap_or(usize::MAX)));
    let row = move |(origin, values): (Option<(i32, i32)>, _)| {
        let origin = origin.map(|(load, line)| {
            view! {
                <a href=load_path(load)>{format!("Load {load}, line {line}")}</a>
            }
        });
        view! { <tr>{row_cells(&columns.read_value(), values)}<td class="quiet">{origin}</td></tr> }
    };
    let of_load = move || {
        let text = format!("Of load {} ×", query.read().load?);
        Some(view! {
            <a
                class="badge"
                title="Show the rows of all loads"
                href=address.with(&[("load", ""), ("page", "")])
            >
                {text}
            </a>
        })
    };
    view! {
        <Title text=table.name.clone() />
        <div class="browser">
            <header class="page-head">
                <div class="identity">
                    <h1>{table.name.clone()}</h1>
                    {super::loader_link(&table)}
                    {of_load}
                </div>
                <Search label="Search all columns" />
                {take_away(move || (name.get_value(), vec![Source::Rows(query.get())]))}
            </header>
            <div class="inset">
                <Alert message=Signal::derive(move || Some(rows.last.get()?.err()?.to_string())) />
            </div>
            <div
                class="table-frame rows"
                tabindex="0"
                role="region"
                aria-label="Rows"
                aria-busy=move || rows.is_stale.get().to_string()
            >
                <table>
                    <thead>
                        <tr>
                            {table
                                .columns
                                .iter()
                                .cloned()
                                .map(|own| heading(own, address))
                                .collect_view()} <th>"From"</th>
                        </tr>
                    </thead>
                    <tbody>
                        {move || found().map(|own| own.rows.into_iter().map(row).collect_view())}
                    </tbody>
                </table>
                {move || match rows.last.read().as_ref() {
                    None => Some(view! { <p class="empty waiting">"Loading…"</p> }),
                    Some(own) => {
                        own.as_ref()
                            .is_ok_and(|own| own.total == 0)
                            .then(|| view! { <p class="empty waiting">"No rows."</p> })
                    }
                }}
            </div>
            <div class="tools">
                <span class="quiet" role="status">
                    {move || found().map(|_| count(total.get(), "row"))}
                </span>
                <span class="hint">
                    "Filter with a text, or with > 5, <= 2026-01-31, = West, != West. "
                    "A lone = finds empty cells."
                </span>
                <Pager page total size=PAGE />
            </div>
        </div>
    }
    .into_any()
}

fn heading(column: StoredColumn, address: Address) -> impl IntoView {
    let (name, key) = (
        StoredValue::new(column.name.clone()),
        StoredValue::new(key(&column)),
    );
    let state = move || match (address.get("sort"), name.get_value()) {
        (sort, name) if sort == name => (Some("ascending"), format!("-{name}")),
        (sort, name) if sort == format!("-{name}") => (Some("descending"), String::new()),
        (_, name) => (None, name),
    };
    view! {
        <th class=column_class(&column) aria-sort=move || state().0>
            <a href=move || address.with(&[("sort", &state().1), ("page", "")]) data-noscroll="">
                {column.name.clone()}
            </a>
            <input
                type="text"
                aria-label=format!("Filter {}", column.name)
                placeholder=column.kind.to_string()
                value=untrack(|| address.get(&key.read_value()))
                on:input:target=move |event| {
                    address
                        .replace(
                            address
                                .with(&[
                                    (&key.read_value(), &event.target().value()),
                                    ("page", ""),
                                ]),
                        )
                }
            />
        </th>
    }
}
