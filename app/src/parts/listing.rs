//! Searching, sorting and paging a list. A list on the server keeps all three in its URL.

use engine::paging::{ListQuery, PAGE_SIZE, Page, Sort};
use engine::wording::grouped;
use leptos::prelude::*;

use super::{Address, Bound};

const SORTS: [(Sort, &str); 4] = [
    (Sort::Newest, ""),
    (Sort::Oldest, "oldest"),
    (Sort::Name, "name"),
    (Sort::Code, "code"),
];

/// What the URL asks of the page's list.
pub fn list_query() -> Memo<ListQuery> {
    let address = Address::here();
    Memo::new(move |_| {
        let sort = SORTS.iter().find(|own| own.1 == address.get("sort"));
        ListQuery {
            search: address.get("search"),
            sort: sort.map(|own| own.0).unwrap_or_default(),
            page: address.page(),
            loader: address.get("loader").parse().ok(),
            cursor: None,
        }
    })
}

#[component]
pub fn Search(label: &'static str) -> impl IntoView {
    let address = Address::here();
    let input = NodeRef::<leptos::html::Input>::new();
    // The URL follows a little after the keys, so it never overwrites what is being typed.
    Effect::new(move |_| {
        let (input, search) = (input.get()?, address.get("search"));
        (document().active_element() != Some(input.clone().into()))
            .then(|| input.set_value(&search))
    });
    view! {
        <input
            type="search"
            node_ref=input
            aria-label=label
            placeholder=label
            value=untrack(|| address.get("search"))
            on:input:target=move |event| {
                let changes = [("search", &*event.target().value()), ("page", "")];
                address.replace(address.with(&changes));
            }
        />
    }
    .into_any()
}

/// A column's heading that sorts by it. Time can be sorted both ways.
#[component]
pub fn SortBy(label: &'static str, sort: Sort) -> impl IntoView {
    let (address, query) = (Address::here(), list_query());
    let state = move || match (query.get().sort, sort) {
        (Sort::Newest, Sort::Newest) => (Some("descending"), Sort::Oldest),
        (Sort::Oldest, Sort::Newest) => (Some("ascending"), sort),
        (current, _) => ((current == sort).then_some("ascending"), sort),
    };
    let link = move || address.with(&[("sort", SORTS[state().1 as usize].1), ("page", "")]);
    view! { <th aria-sort=move || state().0><a href=link data-noscroll="">{label}</a></th> }
        .into_any()
}

/// The badge of a list that is cut down to one loader's items, which lifts that.
pub fn loader_filter() -> impl IntoView {
    let (address, query) = (Address::here(), list_query());
    move || {
        let text = format!("From {} ×", query.get().loader?);
        let all = address.with(&[("loader", ""), ("page", "")]);
        Some(view! { <a class="badge" title="Show those of all loaders" href=all>{text}</a> })
    }
}

/// A page of a list that the server pages.
pub fn list_table<Item, Row: IntoView + 'static>(
    label: &'static str,
    headings: impl IntoView + 'static,
    page: Page<Item>,
    row: impl Fn(Item) -> Row,
) -> AnyView {
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label=label>
                <thead><tr>{headings}</tr></thead>
                <tbody>{page.items.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        <ListPager total=page.total />
    }
    .into_any()
}

/// The pager of a list that the server pages.
#[component]
pub fn ListPager(total: u64) -> impl IntoView {
    let page = Address::here().paging();
    let fit = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
    view! { <Pager page total=fit(total) size=fit(PAGE_SIZE) /> }.into_any()
}

#[component]
pub fn Pager(page: Bound<usize>, #[prop(into)] total: Signal<usize>, size: usize) -> impl IntoView {
    let last = move || total.get().saturating_sub(1) / size;
    let shown = move || page.get().min(last());
    let range = move || {
        let (first, total) = (shown() * size, total.get());
        let end = total.min(first + size);
        format!(
            "{}–{} of {}",
            grouped(first + 1),
            grouped(end),
            grouped(total)
        )
    };
    let button = move |label: &'static str, target: fn(usize, usize) -> usize| {
        let target = move || target(page.get(), last()).min(last());
        view! {
            <button disabled=move || target() == page.get() on:click=move |_| page.set(target())>
                {label}
            </button>
        }
    };
    view! {
        <nav class="pager" aria-label="Pages" hidden=move || last() == 0 && page.get() == 0>
            <span>{range}</span>
            {button("First", |_, _| 0)}
            {button("Previous", |page, _| page.saturating_sub(1))}
            {button("Next", |page, _| page.saturating_add(1))}
            {button("Last", |_, last| last)}
        </nav>
    }
    .into_any()
}

/// The views of a page, each by its key in the address and its title.
#[component]
pub fn Tabs(label: &'static str, tabs: Vec<(&'static str, String)>) -> impl IntoView {
    let address = Address::here();
    let tab = move |(key, title): (&'static str, String)| {
        view! {
            <a
                href=move || address.with(&[("tab", key), ("page", ""), ("cell", "")])
                data-noscroll=""
                aria-current=move || (address.get("tab") == key).then_some("page")
            >
                {title}
            </a>
        }
    };
    view! { <nav class="tabs" aria-label=label>{tabs.into_iter().map(tab).collect_view()}</nav> }
        .into_any()
}
