use engine::catalog::LoaderSummary;
use engine::paging::{Page, Sort};
use leptos::prelude::*;

use super::loader_dialogs::{DeleteLoader, ImportLoader, NewLoader};
use crate::calls;
use crate::me::may_edit;
use crate::parts::{
    Restricted, Search, SortBy, Time, Title, awaited, editors_opener, list_query, list_table,
};
use crate::paths::loader_path;

#[component]
pub fn Loaders() -> impl IntoView {
    let query = list_query();
    let loaders = Resource::new(move || query.get(), calls::loaders::list);
    let on_deleted = Callback::new(move |_| loaders.refetch());
    view! {
        <Title text="Loaders" />
        <header class="page-head">
            <h1>"Loaders"</h1>
            <Search label="Search loaders" />
            {editors_opener("", "Import", |on_close| view! { <ImportLoader on_close /> })}
            {editors_opener("primary", "New loader", |on_close| view! { <NewLoader on_close /> })}
        </header>
        <div class="page">
            {awaited(loaders, move |page| table(page, query.get().search.trim(), on_deleted))}
        </div>
    }
    .into_any()
}

fn table(page: Page<LoaderSummary>, search: &str, on_deleted: Callback<bool>) -> AnyView {
    if page.total == 0 {
        let text = match search {
            "" if !may_edit() => "There are no loaders for you yet.".to_owned(),
            "" => "There are no loaders yet. Drop a file on this page to start one.".to_owned(),
            search => format!("No loader matches “{search}”."),
        };
        return view! { <p class="empty">{text}</p> }.into_any();
    }
    let row = move |loader: LoaderSummary| {
        let own = loader.clone();
        let delete = move |on_close| {
            let (code, name, version) = (own.code.parse().ok()?, own.name.clone(), own.version);
            Some(view! { <DeleteLoader code name version on_close on_deleted /> })
        };
        let last_load = match loader.last_load {
            Some(at) => view! { <Time at /> }.into_any(),
            None => view! { <span class="quiet">"Never"</span> }.into_any(),
        };
        view! {
            <tr>
                <td class="clipped">
                    <a href=loader_path(&loader.code)>{loader.name}</a>
                    {loader
                        .is_restricted
                        .then(|| {
                            view! {
                                " "
                                <Restricted />
                            }
                        })}
                    {loader
                        .late_since
                        .map(|_| {
                            view! {
                                " "
                                <span class="badge warning">"late"</span>
                            }
                        })}
                    {loader.failure.map(|cause| view! {
                        " "
                        <span class="badge warning" title=cause>"last run failed"</span>
                    })}
                </td>
                <td>
                    <code>{loader.code.clone()}</code>
                </td>
                <td class="quiet">{loader.makes}</td>
                <td>{format!("v{}", loader.version)}</td>
                <td class="number">{loader.loads}</td>
                <td>{last_load}</td>
                <td class="number">{editors_opener("plain", "Delete", delete)}</td>
            </tr>
        }
    };
    let headings = view! {
        <SortBy label="Name" sort=Sort::Name />
        <SortBy label="Code" sort=Sort::Code />
        <th>"Kind"</th>
        <th>"Version"</th>
        <th class="number">"Loads"</th>
        <SortBy label="Last load" sort=Sort::Newest />
        <th>
            <span class="unseen">"Actions"</span>
        </th>
    };
    list_table("Loaders", headings, page, row)
}
