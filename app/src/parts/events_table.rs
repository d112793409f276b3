use engine::preview::{EventRow, EventTable};
use engine::value::Value;
use leptos::prelude::*;

use super::value_cell;

/// A page of a record's events. `origin` says where each came from.
pub fn events_table(
    record: &str,
    table: EventTable,
    origin: impl Fn(&EventRow) -> AnyView,
) -> AnyView {
    let heading = |(at, name): (usize, &String)| {
        let is_number = |row: &EventRow| matches!(row.values[at], Some(Value::Number(_)));
        view! { <th class:number=table.rows.iter().any(is_number)>{name.clone()}</th> }
    };
    let headings = table.fields.iter().enumerate().map(heading).collect_view();
    let row = |row: &EventRow| {
        view! {
            <tr>
                <td class="id">{format!("{record}:{}:{}", row.list, row.id)}</td>
                <td>{row.time.clone()}</td>
                {row.values.iter().map(|value| value_cell(value.as_ref())).collect_view()}
                <td>{origin(row)}</td>
            </tr>
        }
    };
    view! {
        <div class="table-frame" tabindex="0">
            <table aria-label="Events">
                <thead><tr><th>"_id"</th><th>"Time"</th>{headings}<th>"Cell"</th></tr></thead>
                <tbody>{table.rows.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
