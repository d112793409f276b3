//! For how long kept files and history stay.

use engine::access::Role;
use engine::history::Retention;
use leptos::prelude::*;

use crate::calls;
use crate::me::may;
use crate::parts::{Bound, FormDialog, awaited, choice, opener, part, task};

const PERIODS: [(Option<u16>, &str); 7] = [
    (None, "for good"),
    (Some(3653), "for 10 years"),
    (Some(1827), "for 5 years"),
    (Some(731), "for 2 years"),
    (Some(366), "for a year"),
    (Some(92), "for 3 months"),
    (Some(31), "for a month"),
];

#[component]
pub fn RetentionSetting() -> impl IntoView {
    let saved = Resource::new(|| (), |()| calls::history::find_retention());
    awaited(saved, move |retention: Retention| {
        let period = |days| {
            PERIODS
                .iter()
                .find(|own| own.0 == days)
                .map_or("for a time", |own| own.1)
        };
        let [files, history] = [retention.file_days, retention.history_days].map(period);
        let dialog = move |on_close| {
            let edited = Bound::of(RwSignal::new(retention));
            let submit = task(async move || {
                calls::history::set_retention(edited.get())
                    .await
                    .map(|()| saved.refetch())
            });
            view! {
                <FormDialog title="What is kept" button="Save it" danger=true submit on_close>
                    {choice("Loaded files are kept", part!(edited.file_days), PERIODS)}
                    {choice("Replaced values are kept", part!(edited.history_days), PERIODS)}
                    <p>
                        "What is older goes at once, and for good. Loads that old can then no \
                         longer be undone, compared or read as of. Current data always stays."
                    </p>
                </FormDialog>
            }
        };
        view! {
            <div class="page group narrow">
                <h2>"Files and history"</h2>
                <p>{format!("Loaded files are kept {files}, and replaced values {history}.")}</p>
                {may(Role::Administrator).then(|| opener("link", "Change what is kept", dialog))}
            </div>
        }
    })
}
