//! Which columns date a row, how their dates are spelt, and in which zone.

use engine::dates::Spelling;
use engine::definition::{Column, DEFAULT_ZONE, Region, Role};
use engine::preview::DateColumns;
use leptos::prelude::*;

use super::lines::ColumnHeading;
use crate::calls;
use crate::parts::{Bound, Text, choice, part, spawn_while};

const KINDS: [(DateColumns, &str); 4] = [
    (DateColumns::YearMonth, "A year column and a month column"),
    (DateColumns::YearMonthDay, "Year, month and day columns"),
    (DateColumns::Date, "One date column"),
    (DateColumns::Other, "As the rows and columns here say"),
];

#[component]
pub fn DateSettings(region: Bound<Region>, headings: Memo<Vec<String>>) -> impl IntoView {
    let kind = region.map(DateColumns::of, |region, kind| kind.apply(region));
    let columns = part!(region.columns);
    let column = move |role: &'static Role| {
        let column = columns.map(
            |all| {
                all.iter()
                    .find(|own| own.role == *role)
                    .cloned()
                    .unwrap_or_default()
            },
            give_role,
        );
        view! {
            <ColumnHeading label=format!("{} column", role.title()) column headings />
            {(*role == Role::Date).then(|| view! { <Format format=part!(column.format) /> })}
        }
    };
    view! {
        {choice("The date of each value", kind, KINDS)}
        <div class="pair">{move || kind.get().roles().iter().map(column).collect_view()}</div>
    }
    .into_any()
}

/// Moves a part of the date to another column, which then is nothing else.
fn give_role(columns: &mut Vec<Column>, new: Column) {
    columns.retain(|own| own.role == new.role || own.heading != new.heading || own.role.is_date());
    if let Some(old) = columns.iter_mut().find(|own| own.role == new.role) {
        *old = new;
    }
}

#[component]
pub fn Format(format: Bound<String>) -> impl IntoView {
    view! { <Text label="Date format" value=format placeholder="From the file" list="formats" /> }
        .into_any()
}

#[component]
pub fn TimeZone(zone: Bound<String>) -> impl IntoView {
    let names = RwSignal::new(Vec::<String>::new());
    let fetch = move |_| {
        if names.read().is_empty() {
            // They only suggest, so a failure needs no message.
            spawn_while(names, async move {
                names.set(calls::loaders::zones().await.unwrap_or_default());
            });
        }
    };
    let zones = move || {
        names
            .get()
            .into_iter()
            .map(|name| view! { <option value=name /> })
            .collect_view()
    };
    let format = |own: Spelling| view! { <option value=own.format()>{own.label()}</option> };
    view! {
        <div on:focusin=fetch>
            <Text label="Time zone" value=zone placeholder=DEFAULT_ZONE list="zones" />
            <datalist id="zones">{zones}</datalist>
            <datalist id="formats">{Spelling::all().map(format).collect_view()}</datalist>
        </div>
    }
    .into_any()
}
