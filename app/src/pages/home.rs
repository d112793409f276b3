use engine::access::Role;
use engine::catalog::LoaderSummary;
use engine::paging::{ListQuery, Page};
use leptos::prelude::*;

use crate::calls;
use crate::desk::{Desk, DropArea};
use crate::me::{Only, may, may_edit};
use crate::parts::{HeldLoads, Time, Title, awaited, failed_run};
use crate::paths::loader_path;

const RECENT_LOADERS: usize = 5;

#[component]
pub fn Home() -> impl IntoView {
    let desk: Desk = expect_context();
    let loaders = Resource::new(ListQuery::default, calls::loaders::list);
    let hint = match may_edit() {
        true => {
            "It goes to the loader that fits it, or starts a new one. Nothing is saved until you \
             load it."
        }
        false => "It goes to the loader that fits it. Nothing is saved until you load it.",
    };
    let example = move |name: &'static str| {
        move |_| desk.take_from(format!("/examples/{name}"), name.to_owned())
    };
    view! {
        <Title text="Home" />
        <div class="home">
            <Only role=Role::Uploader>
                <h1>"Load a workbook"</h1>
                <HeldLoads />
                <DropArea
                    title="Drop a file anywhere on this page"
                    hint
                    kinds="Workbooks, CSV or other delimited text, HTML, JSON, XML"
                />
            </Only>
            {(!may(Role::Uploader))
                .then(|| {
                    view! {
                        <h1>"Find data"</h1>
                        <form class="finder" action="/data">
                            <input type="search" name="search" aria-label="Words to look for" />
                            <button class="primary">"Search"</button>
                        </form>
                    }
                })}
            <Only role=Role::Editor>
                <p class="examples">
                    <button on:click=example("orchard-prices.xlsx")>"Try an example"</button>
                    <span>"with three sheets, or "</span>
                    <button class="link" on:click=example("ferry-passengers.xlsx")>
                        "one with a row for each value"
                    </button>
                </p>
            </Only>
            {awaited(loaders, recent)}
        </div>
    }
    .into_any()
}

fn recent(page: Page<LoaderSummary>) -> impl IntoView {
    let row = |loader: LoaderSummary| {
        view! {
            <li>
                <a href=loader_path(&loader.code)>
                    <strong>{loader.name}</strong>
                    <code>{loader.code.clone()}</code>
                    {loader.last_load.map(|at| view! { <Time at /> })}
                </a>
            </li>
        }
    };
    let failed = |own: &LoaderSummary| Some(failed_run(&own.code, own.failure.clone()?));
    let failures = page.items.iter().filter_map(failed).collect_view();
    let rows = page.items.into_iter().take(RECENT_LOADERS).map(row);
    (page.total > 0).then(|| {
        view! {
            {failures}
            <h2>"Recent loaders"</h2>
            <ul class="recent">{rows.collect_view()}</ul>
        }
    })
}
