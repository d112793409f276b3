//! One record of the file, with its properties and events.

use engine::address::Place;
use engine::preview::{EventsPage, PAGE_ROWS, Request};
use leptos::prelude::*;

use super::records::Standing;
use super::{CellLink, Tab};
use crate::desk::worker;
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, Bound, Pager, PropertyList, events_table, follow};

#[component]
pub fn Events(record: String) -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let (page, id) = (RwSignal::new(0), record.clone());
    let source = move || {
        editor.preview.last.track();
        let (record, page) = (record.clone(), page.get());
        Some(Request::Events { record, page })
    };
    let ask = async |request| worker::ask::<Option<EventsPage>>(&request).await.ok();
    let events = follow(source, ask).last;
    let found = Memo::new(move |_| Some(events.get()??.record));
    let total = Signal::derive(move || found.get().map_or(0, |own| own.events));
    let gone = || view! { <p class="empty">"With these settings, no record has this _id."</p> };
    view! {
        <div class="tab-page">
            <div class="tools">
                <a href=move || Tab::Records.link(address) data-noscroll="">"← All records"</a>
                <h3 class="id">{id}</h3>
                {move || found.get().map(|own| view! { <Standing index=own.index /> })}
                <a href=move || address.with(&[("tab", "series")]) data-noscroll="">"Its series"</a>
                <Pager page=Bound::of(page) total size=PAGE_ROWS />
            </div>
            {move || found.get().map(|own| view! { <PropertyList properties=own.properties /> })}
            {move || events.get().map(|own| own.map_or_else(|| gone().into_any(), table))}
        </div>
    }
    .into_any()
}

fn table(page: EventsPage) -> AnyView {
    events_table(&page.record.id, page.table, |row| {
        let place = Some(row.place).filter(|place| *place != Place::NONE);
        place.map(|place| view! { <CellLink place /> }).into_any()
    })
}
