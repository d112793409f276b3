//! A source's variables, and their sets.

use engine::definition::Fetch;
use leptos::prelude::*;

use crate::calls;
use crate::parts::{Area, Bound, FormDialog, RemoveButton, Text, opener, part, task};

/// More sets than this are changed by pasting them again.
const MOST_SHOWN: usize = 30;

/// A name, which is changed in the request too once it is whole.
pub fn name_field(label: &'static str, source: Bound<Fetch>, name: Bound<String>) -> AnyView {
    let rename = move |new: String| {
        let (old, new) = (untrack(|| name.get()), new.trim().to_owned());
        if !old.is_empty() && !new.is_empty() {
            source.update(|own| own.rename(&old, &new));
        }
        name.set(new);
    };
    view! {
        <input
            type="text"
            aria-label=label
            placeholder=label
            spellcheck="false"
            prop:value=move || name.get()
            on:change:target=move |event| rename(event.target().value())
        />
    }
    .into_any()
}

#[component]
pub fn Variables(source: Bound<Fetch>) -> impl IntoView {
    let variables = part!(source.variables);
    let (names, sets) = (part!(variables.names), part!(variables.sets));
    let (has_names, count) = (names.watch(|own| !own.is_empty()), sets.watch(Vec::len));
    let heading = move |at: usize, name| {
        let remove = move || {
            variables.update(|own| {
                own.names.remove(at);
                own.sets.iter_mut().for_each(|set| _ = set.remove(at));
                own.sets.retain(|set| !set.is_empty());
            });
        };
        view! {
            <th>
                <div>
                    {name_field("Variable", source, name)}
                    <RemoveButton what="the variable" on_press=remove />
                </div>
            </th>
        }
    };
    let row = move |number: usize, set: Bound<Vec<String>>| {
        let cell = move |at: usize, value| {
            let label = move || {
                format!(
                    "{} of set {}",
                    names.get().get(at).cloned().unwrap_or_default(),
                    number + 1
                )
            };
            view! {
                <td class="line">
                    <Text label value />
                </td>
            }
        };
        (number < MOST_SHOWN).then(|| {
            view! {
                <tr>
                    {set.each(cell)}<td>
                        <RemoveButton
                            what=format!("set {}", number + 1)
                            on_press=move || sets.remove(number)
                        />
                    </td>
                </tr>
            }
        })
    };
    let add_name = move |_| {
        variables.update(|own| {
            own.names.push(format!("name{}", own.names.len() + 1));
            own.sets.resize(own.sets.len().max(1), Vec::new());
            own.sets.iter_mut().for_each(|set| set.push(String::new()));
        });
    };
    let add_set =
        move |_| variables.update(|own| own.sets.push(vec![String::new(); own.names.len()]));
    let is_full = move || !has_names.get() || count.get() >= MOST_SHOWN;
    let paste = move |on_close| {
        let text = RwSignal::new(String::new());
        let submit = task(async move || {
            calls::runs::pasted_sets(text.get())
                .await
                .map(|own| variables.set(own))
        });
        view! {
            <FormDialog title="Paste sets" button="Replace the variables" submit on_close>
                <Area
                    label="Names on the first line, then a set on each"
                    value=Bound::of(text)
                    placeholder="site,lat,lon\nHull,53.7,-0.3"
                />
            </FormDialog>
        }
    };
    view! {
        <div class="sets" hidden=move || !has_names.get()>
            <table aria-label="Sets">
                <thead>
                    <tr>{names.each(heading)}</tr>
                </thead>
                <tbody>{sets.each(row)}</tbody>
            </table>
        </div>
        <p class="hint">
            {move || {
                let all = Some(count.get()).filter(|own| *own > MOST_SHOWN)?;
                Some(format!("These are the first {MOST_SHOWN} of {all}: paste to change others. "))
            }}
            "The source is read once for each set, and its rows get the set's values. "
            "A sample reads three."
        </p>
        <div class="set-tools">
            <button on:click=add_name>"Add a variable"</button>
            <button on:click=add_set disabled=is_full>
                "Add a set"
            </button>
            {opener("", "Paste sets", paste)}
        </div>
    }
    .into_any()
}
