//! A table's columns: the name and type of each, and whether it is loaded.

use engine::definition::{LoadMode, TableColumn, TableSettings};
use engine::tables::Kind;
use leptos::prelude::*;

use crate::parts::{Bound, Check, Folded, Text, choice, part, whole_number};

#[component]
pub fn Columns(table: Bound<TableSettings>) -> impl IntoView {
    let (columns, has_keys) = (
        part!(table.columns),
        table.watch(|own| own.mode == LoadMode::Update),
    );
    let row = move |_, column: Bound<TableColumn>| {
        let title = column.watch(|own| own.title().to_owned());
        let label = move |what: &'static str| move || format!("{what} of {}", title.get());
        let is_loaded = column.map(|own| !own.skip, |own, is_loaded| own.skip = !is_loaded);
        view! {
            <div class="line column" class:keyed=has_keys>
                {move || view! { <Check label=title.get() value=is_loaded /> }}
                <Text label=label("Name") value=part!(column.name) />
                {choice(label("Type"), part!(column.kind), Kind::ALL)}
                <Show when=move || has_keys.get()>
                    <Check label="Key" value=part!(column.key) />
                </Show>
            </div>
        }
    };
    let limits = move |_, column: Bound<TableColumn>| {
        let about = column.watch(|own| (own.name.clone(), own.kind, own.skip));
        let size = move |label: String| {
            view! { <Text label value=whole_number(part!(column.size)) placeholder="Any" /> }
        };
        move || match about.get() {
            (name, Kind::Text, false) => {
                Some(size(format!("Most characters in {name}")).into_any())
            }
            (name, Kind::Decimal, false) => Some(
                view! {
                    <div class="pair">
                        {size(format!("Most digits in {name}"))}
                        <Text
                            label=format!("Decimal places in {name}")
                            value=whole_number(part!(column.scale))
                            placeholder="Any"
                        />
                    </div>
                }
                .into_any(),
            ),
            _ => None,
        }
    };
    let none = || {
        view! {
            <p class="hint">
                "Drop a file. Its columns and their types are worked out from all its rows."
            </p>
        }
    };
    let has_any = columns.watch(|own| !own.is_empty());
    view! {
        <Show when=move || has_any.get() fallback=none>
            <div class="lines">{columns.each(row)}</div>
            <Folded title="Limits on length and digits">{columns.each(limits)}</Folded>
        </Show>
    }
    .into_any()
}
