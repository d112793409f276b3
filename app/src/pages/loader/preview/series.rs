//! The series that the file makes on one record.

use leptos::prelude::*;

use crate::pages::loader::editor::Editor;
use crate::pages::loader::settings::SetFromScratch;
use crate::parts::{Bound, SeriesList, SeriesView, editors_opener};

#[component]
pub fn Series() -> impl IntoView {
    let editor: Editor = expect_context();
    let ticked = RwSignal::new(None::<Vec<String>>);
    let all = Memo::new(move |_| editor.series.last.get());
    let first = move || {
        all.get()
            .and_then(Result::ok)
            .into_iter()
            .flatten()
            .take(1)
            .map(|own| own.key.series)
            .collect()
    };
    let shown = Bound::new(
        move || ticked.get().unwrap_or_else(first),
        move |ids| ticked.set(Some(ids)),
    );
    let empty = |text: String| view! { <p class="empty">{text}</p> }.into_any();
    let has_none = Memo::new(move |_| editor.planned.read().series_definitions().is_empty());
    let page = move || match all.get() {
        _ if has_none.get() => ().into_any(),
        Some(Ok(series)) if !series.is_empty() => {
            let about = format!(
                "On {}, from this file's events alone. Choose another under Records. Load makes \
                 them on every record.",
                series[0].key.record
            );
            let on_chart = series.clone();
            let chart = move || {
                let series: Vec<_> = on_chart
                    .iter()
                    .filter(|own| shown.get().contains(&own.key.series))
                    .cloned()
                    .collect();
                view! { <SeriesView series /> }
            };
            view! { <p class="hint">{about}</p> <SeriesList series shown /> {chart} }.into_any()
        }
        Some(Err(failure)) => empty(failure.to_string()),
        _ if editor.hindrance().is_some() => {
            empty("The series show once the file can be loaded.".to_owned())
        }
        _ => empty("Working them out…".to_owned()),
    };
    view! {
        <div class="tab-page padded" aria-busy=move || editor.series.is_stale.get().to_string()>
            <div class="empty" hidden=move || !has_none.get()>
                <p>
                    "This loader makes no series. A series puts each record's values in another \
                     currency, unit or calendar."
                </p>
                {editors_opener("", "New series set", |on_close| view! {
                    <SetFromScratch on_close />
                })}
            </div>
            {page}
        </div>
    }
    .into_any()
}
