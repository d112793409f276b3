//! What edited ids would leave behind, and the offer to rename it.

use std::time::Duration;

use engine::wording::count;
use leptos::prelude::*;

use crate::calls::{self, Failure};
use crate::pages::loader::editor::Editor;
use crate::parts::{Followed, FormDialog, opener, task};

const PAUSE: Duration = Duration::from_millis(400);

#[component]
pub fn LeftBehind() -> impl IntoView {
    let editor: Editor = expect_context();
    let edited = move || {
        let saved = editor.saved.get()?.0;
        Some(editor.definition.get()).filter(|own| own.has_other_ids_than(&saved))
    };
    let left = Followed::default();
    left.follow(PAUSE, edited, async |own| {
        calls::history::find_left_behind(own).await.ok()
    });
    let found = move || left.last.get().filter(|own| own.records + own.events > 0);
    let text = move || {
        let own = found()?;
        let counts = [(own.records, "record"), (own.events, "event")]
            .into_iter()
            .filter(|own| own.0 > 0);
        let counts: Vec<_> = counts.map(|own| count(own.0, own.1)).collect();
        let hindrance = own.hindrance.unwrap_or_default();
        Some(format!(
            "{} would be left behind under the old ids. {hindrance}",
            counts.join(" and ")
        ))
    };
    let can_rename =
        move || !left.is_stale.get() && found().is_some_and(|own| own.hindrance.is_none());
    let dialog = move |on_close| {
        let example = |[old, new]: [String; 2]| view! { <li class="id">{old} " → " {new}</li> };
        let examples = found()
            .unwrap_or_default()
            .examples
            .into_iter()
            .map(example)
            .collect_view();
        let submit = task(async move || {
            let (definition, saved) = (editor.definition.get(), editor.saved.get());
            let based_on = saved.ok_or(Failure::Unreachable)?.1;
            let (_, version) = calls::history::rename(definition.clone(), based_on).await?;
            editor.settle(definition, version);
            *editor.loads.write() += 1;
            Ok(())
        });
        view! {
            <FormDialog title="Rename what is stored?" button="Save and rename" submit on_close>
                <ul>{examples}</ul>
                <p>
                    "The loader is saved as it stands, and the renaming is a load that you can \
                     undo. Expressions, rates and programs that name the old ids must be changed."
                </p>
            </FormDialog>
        }
    };
    view! {
        <Show when=move || found().is_some()>
            <div class="banner warning" role="status">
                <p>{text}</p>
                <fieldset class="bare" disabled=move || !can_rename()>
                    {opener("", "Rename them", dialog)}
                </fieldset>
            </div>
        </Show>
    }
    .into_any()
}
