//! Choosing another record's series for the chart.

use engine::paging::ListQuery;
use engine::series::SeriesKey;
use leptos::prelude::*;

use crate::calls::{self, Failure};
use crate::parts::{Bound, FormDialog, Text, choice, follow, task};

#[component]
pub fn Overlay(shown: Bound<Vec<String>>, on_close: Callback<()>) -> impl IntoView {
    let (search, record, series) = (
        RwSignal::new(String::new()),
        RwSignal::new(0),
        RwSignal::new(0),
    );
    let find = async |search| {
        calls::data::records(
            ListQuery {
                search,
                ..ListQuery::default()
            },
            String::new(),
        )
        .await
        .ok()
    };
    let found = follow(move || Some(search.get()), find).last;
    let records = Memo::new(move |_| found.get().map(|own| own.items).unwrap_or_default());
    let id = move || {
        records
            .read()
            .get(record.get())
            .or(records.read().first())
            .map(|own| own.id.clone())
    };
    let detail = follow(id, async |id| {
        calls::data::record(id, String::new()).await.ok()
    });
    let keys = Memo::new(move |_| {
        detail
            .last
            .get()
            .into_iter()
            .flat_map(|own| own.series)
            .map(|own| own.key)
            .collect::<Vec<_>>()
    });
    let submit = task(async move || {
        let key = keys
            .read()
            .get(series.get())
            .or(keys.read().first())
            .filter(|_| !detail.is_stale.get())
            .map(SeriesKey::to_string);
        let key = key.ok_or(Failure::Refused("Choose a record and a series.".to_owned()))?;
        shown.update(|all| all.extend((!all.contains(&key)).then_some(key)));
        Ok(())
    });
    let ids = move || records.get().into_iter().map(|own| own.id).enumerate();
    let names = move || keys.get().into_iter().map(|own| own.series).enumerate();
    view! {
        <FormDialog title="Overlay a series" button="Overlay" submit on_close>
            <Text label="Search records" value=Bound::of(search) />
            {move || choice("Record", Bound::of(record), ids())}
            {move || choice("Series", Bound::of(series), names())}
        </FormDialog>
    }
    .into_any()
}
