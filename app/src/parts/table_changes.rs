use engine::tables::TableChange;
use engine::wording::grouped;
use leptos::prelude::*;

use super::Address;
use crate::paths::table_path;

/// What a load does to each table, or has done.
pub fn table_changes(changes: Vec<TableChange>) -> AnyView {
    let has_files = changes.iter().any(|own| !own.file_name.is_empty());
    let row = |own: TableChange| {
        let link = own
            .load
            .map(|load| Address::of(&table_path(&own.table), [("load", &*load.to_string())]));
        let count = |count| {
            view! {
                <td class="number" class:quiet=count == 0>
                    {grouped(count)}
                </td>
            }
        };
        view! {
            <tr>
                <td>
                    <a class="id" href=link>
                        {own.table}
                    </a>
                    {(own.is_whole && has_files)
                        .then(|| {
                            view! {
                                " "
                                <span class="badge new">"new"</span>
                            }
                        })}
                </td>
                {has_files.then(|| view! { <td class="clipped">{own.file_name}</td> })}
                {[own.added, own.removed, own.total].map(count)}
            </tr>
        }
    };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Tables">
                <thead>
                    <tr>
                        <th>"Table"</th>
                        {has_files.then(|| view! { <th>"File"</th> })}
                        {["Rows added", "Rows removed", "Rows after"]
                            .map(|own| view! { <th class="number">{own}</th> })}
                    </tr>
                </thead>
                <tbody>{changes.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
