//! The list of loads, a page for each, and one for each that is held.

mod held;
mod saved;
mod undoing;

use engine::notes::Note;
use engine::wording::grouped;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

pub use self::held::Held;
pub use self::saved::Load;
pub use self::undoing::may_undo;
use crate::parts::{HeldLoads, Icon, LoadsTable, Search, Title};

#[component]
pub fn Loads() -> impl IntoView {
    view! {
        <Title text="Loads" />
        <header class="page-head">
            <h1>"Loads"</h1>
            <Search label="Search loads" />
        </header>
        <div class="page">
            <HeldLoads />
            <LoadsTable />
        </div>
    }
    .into_any()
}

/// The number in the address. It stays while the page is being left.
fn number() -> Memo<i32> {
    let parameters = use_params_map();
    Memo::new(move |before: Option<&i32>| {
        let number = parameters
            .read()
            .get("number")
            .map(|own| own.parse().unwrap_or(0));
        number.or(before.copied()).unwrap_or(0)
    })
}

fn notes<'a>(notes: impl Iterator<Item = &'a Note>) -> AnyView {
    let note = |note: &Note| {
        let mut place: Vec<_> = note.sheet.iter().chain(&note.cell).cloned().collect();
        place.extend((note.count > 1).then(|| format!("({} in all)", grouped(note.count))));
        let (class, icon) = Icon::of_note(note);
        view! {
            <li class=class>
                {icon.view()}
                <p>{note.message.clone()} " " <span class="quiet">{place.join(" ")}</span></p>
            </li>
        }
    };
    view! { <ul class="notes">{notes.map(note).collect_view()}</ul> }.into_any()
}
