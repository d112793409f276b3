use engine::access::AuditEntry;
use engine::paging::Page;
use leptos::prelude::*;

use crate::calls;
use crate::parts::{ListPager, Search, Time, Title, awaited, list_query};

#[component]
pub fn Audit() -> impl IntoView {
    let query = list_query();
    let entries = Resource::new(move || query.get(), calls::access::audit);
    view! {
        <Title text="Audit" />
        <header class="page-head">
            <h1>"Audit"</h1>
            <Search label="Search who and what" />
        </header>
        <div class="page">{awaited(entries, table)}</div>
    }
    .into_any()
}

fn table(page: Page<AuditEntry>) -> AnyView {
    if page.total == 0 {
        return view! { <p class="empty">"Nothing matches."</p> }.into_any();
    }
    let row = |entry: AuditEntry| {
        view! {
            <tr>
                <td><Time at=entry.at /></td>
                <td class="clipped">{entry.author}</td>
                <td class="wrapped">{entry.action}</td>
                <td class="clipped quiet">{entry.door}</td>
            </tr>
        }
    };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Audit">
                <thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th><th>"By"</th></tr></thead>
                <tbody>{page.items.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        <ListPager total=page.total />
    }
    .into_any()
}
