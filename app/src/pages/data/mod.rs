//! What was loaded: a search of records, and a page for each.

mod download;
mod overlay;
mod past;
mod properties;
mod record;

use engine::access::Role;
use engine::catalog::RecordSummary;
use engine::paging::{Page, Sort};
use engine::wording::grouped;
use leptos::prelude::*;

pub(super) use self::download::{Source, take_away};
pub(super) use self::past::{PastBanner, as_of, as_of_button};
pub use self::record::Record;
use crate::calls;
use crate::me::may;
use crate::parts::{
    Address, Search, SortBy, Sparkline, Title, awaited, list_query, list_table, loader_filter,
};
use crate::paths::record_path;

#[component]
pub fn Data() -> impl IntoView {
    let (query, moment) = (list_query(), as_of());
    let records = Resource::new(
        move || (query.get(), moment.get()),
        |own| calls::data::records(own.0, own.1),
    );
    let sources = move || {
        let loader = query.get().loader;
        let name = loader
            .as_ref()
            .map_or("values".to_owned(), ToString::to_string);
        (name, vec![Source::Events(loader)])
    };
    view! {
        <Title text="Data" />
        <header class="page-head">
            <div class="identity"><h1>"Data"</h1>{loader_filter()}</div>
            <Search label="Search: words, or Property=value" />
            {as_of_button()}
            {take_away(sources)}
        </header>
        <PastBanner />
        <div class="page">
            {awaited(records, move |page| table(page, query.get().search.trim(), &moment.get()))}
        </div>
    }
    .into_any()
}

fn table(page: Page<RecordSummary>, search: &str, moment: &str) -> AnyView {
    if page.total == 0 {
        let text = match search {
            "" if !may(Role::Uploader) => "There are no records yet.".to_owned(),
            "" => "There are no records yet. Drop a file on this page to load some.".to_owned(),
            search => format!("No record matches “{search}”."),
        };
        return view! { <p class="empty">{text}</p> }.into_any();
    }
    let row = |record: RecordSummary| {
        let link = Address::of(&record_path(&record.id), [("as_of", moment)]);
        let pairs = record
            .properties
            .iter()
            .map(|(name, value)| format!("{name}: {}", value.text()));
        let properties = pairs.collect::<Vec<_>>().join(" · ");
        view! {
            <tr>
                <td><a class="id" href=link>{record.id.clone()}</a></td>
                <td class="clipped">{record.name}</td>
                <td><Sparkline values=record.sparkline /></td>
                <td class="number">{grouped(record.events.try_into().unwrap_or_default())}</td>
                <td>{record.last}</td>
                <td class="quiet">{record.kind}</td>
                <td class="clipped quiet" title=properties.clone()>{properties.clone()}</td>
            </tr>
        }
    };
    let headings = view! {
        <SortBy label="_id" sort=Sort::Code />
        <SortBy label="Name" sort=Sort::Name />
        <th>"Values"</th>
        <th class="number">"Events"</th>
        <th>"Latest"</th>
        <th>"Type"</th>
        <th>"Properties"</th>
    };
    list_table("Records", headings, page, row)
}
