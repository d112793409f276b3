//! The tables that loaders have made: a list, and a page for each.

mod browsing;

use engine::paging::{Page, Sort};
use engine::tables::TableSummary;
use engine::wording::grouped;
use leptos::prelude::*;

pub use self::browsing::Table;
use crate::calls;
use crate::me::may_edit;
use crate::parts::{Search, SortBy, Time, Title, awaited, list_query, list_table, loader_filter};
use crate::paths::{loader_path, table_path};

#[component]
pub fn Tables() -> impl IntoView {
    let query = list_query();
    let tables = Resource::new(move || query.get(), calls::tables::list);
    view! {
        <Title text="Tables" />
        <header class="page-head">
            <div class="identity"><h1>"Tables"</h1>{loader_filter()}</div>
            <Search label="Search tables" />
        </header>
        <div class="page">{awaited(tables, move |page| list(page, query.get().search.trim()))}</div>
    }
    .into_any()
}

fn loader_link(table: &TableSummary) -> impl IntoView + use<> {
    let link = (!table.loader_deleted).then(|| loader_path(&table.loader_code));
    let deleted = table
        .loader_deleted
        .then(|| view! { " " <span class="badge">"deleted"</span> });
    view! { <span><a href=link>{table.loader_code.clone()}</a>{deleted}</span> }
}

fn list(page: Page<TableSummary>, search: &str) -> AnyView {
    if page.total == 0 {
        let text = match search {
            "" if may_edit() => {
                "There are no tables yet. On the page Loaders, make a new loader for one."
                    .to_owned()
            }
            "" => "There are no tables yet.".to_owned(),
            search => format!("No table matches “{search}”."),
        };
        return view! { <p class="empty">{text}</p> }.into_any();
    }
    let row = |table: TableSummary| {
        let columns = table
            .columns
            .iter()
            .map(|own| own.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        view! {
            <tr>
                <td><a class="id" href=table_path(&table.name)>{table.name.clone()}</a></td>
                <td class="number">{grouped(table.rows.try_into().unwrap_or_default())}</td>
                <td>{loader_link(&table)}</td>
                <td>{table.last_load.map(|at| view! { <Time at /> })}</td>
                <td class="clipped quiet" title=columns.clone()>{columns.clone()}</td>
            </tr>
        }
    };
    let headings = view! {
        <SortBy label="Table" sort=Sort::Name />
        <th class="number">"Rows"</th>
        <th>"Loader"</th>
        <SortBy label="Last load" sort=Sort::Newest />
        <th>"Columns"</th>
    };
    list_table("Tables", headings, page, row)
}
