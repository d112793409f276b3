//! Rows of a table, under the names and types of its columns.

use engine::tables::{ERROR_COLUMN, StoredColumn};
use leptos::prelude::*;

pub fn column_class(column: &StoredColumn) -> &'static str {
    if column.kind.kind.is_number() {
        "number"
    } else {
        "clipped"
    }
}

pub fn row_cells(columns: &[StoredColumn], values: Vec<Option<String>>) -> impl IntoView + use<> {
    let cell = |(column, value): (&StoredColumn, Option<String>)| {
        let title = value.clone().filter(|own| own.len() > 30);
        view! {
            <td class=column_class(column) class:flagged=column.name == ERROR_COLUMN title=title>
                {value}
            </td>
        }
    };
    columns.iter().zip(values).map(cell).collect_view()
}
