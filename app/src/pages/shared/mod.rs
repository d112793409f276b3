//! The pages of series sets, types and settings.

mod dialogs;
mod item;
mod retention;
mod settings;

use engine::catalog::{SavedShared, User};
use engine::definition::{Shared, SharedKind, Type};
use engine::paging::{Page, Sort};
use leptos::prelude::*;

pub use self::dialogs::{NewSet, NewType, Update};
pub use self::item::SharedItem;
pub use self::settings::Settings;
use crate::calls;
use crate::parts::{
    Address, Search, SortBy, Time, Title, awaited, editors_opener, first_series, list_query,
    list_table,
};
use crate::paths::{loader_path, shared_path};

fn open_saved() -> Callback<SavedShared> {
    let address = Address::here();
    Callback::new(move |SavedShared { item, .. }| address.go(shared_path(item.kind(), item.key())))
}

#[component]
pub fn Sets() -> impl IntoView {
    let on_saved = open_saved();
    let new = move |on_close| {
        view! {
            <NewSet title="New series set" definitions=first_series() on_saved on_close />
        }
    };
    view! {
        <Title text="Series sets" />
        <header class="page-head">
            <h1>"Series sets"</h1>
            <Search label="Search sets" />
            {editors_opener("primary", "New set", new)}
        </header>
        <List
            kinds=&[SharedKind::Set]
            empty="There are no sets yet. A set says which series to make on every record of a \
                   loader."
        />
    }
    .into_any()
}

#[component]
pub fn Types() -> impl IntoView {
    let on_saved = open_saved();
    let new = move |kind| {
        move |on_close| {
            view! {
                <NewType kind start=Type::default() on_saved on_close />
            }
        }
    };
    view! {
        <Title text="Types" />
        <header class="page-head">
            <h1>"Types"</h1>
            <Search label="Search types" />
            {editors_opener("", "New event type", new(SharedKind::EventType))}
            {editors_opener("primary", "New record type", new(SharedKind::RecordType))}
        </header>
        <List
            kinds=&[SharedKind::RecordType, SharedKind::EventType]
            empty="There are no types yet. A type says what its records or events hold, and loads \
                   are checked against it."
        />
    }
    .into_any()
}

#[component]
fn List(kinds: &'static [SharedKind], empty: &'static str) -> impl IntoView {
    let query = list_query();
    let items = Resource::new(
        move || query.get(),
        |query| calls::shared::list(kinds.to_vec(), query),
    );
    let table = move |page: Page<SavedShared>| {
        if page.total == 0 {
            let text = if query.get().search.is_empty() {
                empty
            } else {
                "Nothing matches."
            };
            return view! { <p class="empty">{text}</p> }.into_any();
        }
        let is_sets = kinds == [SharedKind::Set];
        let headings = view! {
            <SortBy label="Name" sort=Sort::Name />
            <th>{if is_sets { "Code" } else { "For" }}</th>
            <th>"Holds"</th>
            <th>"Used by"</th>
            <SortBy label="Saved" sort=Sort::Newest />
        };
        list_table(
            if is_sets { "Series sets" } else { "Types" },
            headings,
            page,
            row,
        )
    };
    view! { <div class="page">{awaited(items, table)}</div> }.into_any()
}

fn row(saved: SavedShared) -> impl IntoView {
    let names = |kind: &Type| kind.properties.iter().map(|own| own.name.clone()).collect();
    let (second, parts): (&str, Vec<_>) = match &saved.item {
        Shared::Set(set) => (
            &set.code,
            set.definitions.iter().map(|own| own.id.clone()).collect(),
        ),
        Shared::RecordType(own) => ("Records", names(own)),
        Shared::EventType(own) => ("Events", names(own)),
        Shared::Conversions(_) => Default::default(),
    };
    view! {
        <tr>
            <td class="clipped">
                <a href=shared_path(saved.item.kind(), saved.item.key())>
                    {saved.item.title().to_owned()}
                </a>
            </td>
            <td>{second.to_owned()}</td>
            <td class="clipped quiet">{parts.join(", ")}</td>
            <td class="clipped">{users(&saved.loaders)}</td>
            <td><Time at=saved.saved_at /></td>
        </tr>
    }
}

fn users(loaders: &[User]) -> impl IntoView + use<> {
    let link = |(at, user): (usize, &User)| {
        view! {
            {(at > 0).then_some(", ")}
            <a href=loader_path(user.code.as_str())>{user.name.clone()}</a>
        }
    };
    let none = loaders
        .is_empty()
        .then(|| view! { <span class="quiet">"No loader"</span> });
    view! { {loaders.iter().enumerate().map(link).collect_view()} {none} }
}
