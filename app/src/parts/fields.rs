//! Labelled controls. In a row of a table the stylesheet hides their labels.

use leptos::prelude::*;

use super::bound::Bindable;
use super::{Bound, Icon};

#[component]
pub fn Text(
    #[prop(into)] label: TextProp,
    value: Bound<String>,
    #[prop(optional, into)] placeholder: TextProp,
    /// The id of a list of suggestions.
    #[prop(optional)]
    list: Option<&'static str>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{move || label.get()}</span>
            <input
                type="text"
                autocomplete="off"
                spellcheck="false"
                list=list
                placeholder=move || placeholder.get()
                value=untrack(|| value.get())
                prop:value=move || value.get()
                on:input:target=move |event| value.set(event.target().value())
            />
        </label>
    }
    .into_any()
}

/// A text of several lines, such as code.
#[component]
pub fn Area(
    label: &'static str,
    value: Bound<String>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea
                class="code"
                aria-label=label
                spellcheck="false"
                wrap="off"
                placeholder=placeholder
                prop:value=move || value.get()
                on:input:target=move |event| value.set(event.target().value())
            />
        </label>
    }
    .into_any()
}

#[component]
pub fn Day(label: &'static str, value: RwSignal<Option<chrono::NaiveDate>>) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type="date"
                value=value.get_untracked().map(|own| own.to_string())
                on:input:target=move |event| value.set(event.target().value().parse().ok())
            />
        </label>
    }
    .into_any()
}

/// A name or a password, which a password manager can fill in.
#[component]
pub fn Credential(
    #[prop(into)] label: String,
    /// `username`, `current-password` or `new-password`.
    purpose: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] readonly: bool,
) -> impl IntoView {
    let input = NodeRef::<leptos::html::Input>::new();
    // The browser or the user may have filled it in before the page's code arrived.
    Effect::new(move |_| input.get().map(|own| value.set(own.value())));
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                node_ref=input
                type=if purpose == "username" { "text" } else { "password" }
                autocomplete=purpose
                autocapitalize="off"
                spellcheck="false"
                required
                readonly=readonly
                value=value.get_untracked()
                on:input:target=move |event| value.set(event.target().value())
            />
        </label>
    }
    .into_any()
}

#[component]
pub fn Check(#[prop(into)] label: String, value: Bound<bool>) -> impl IntoView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                checked=untrack(|| value.get())
                prop:checked=move || value.get()
                on:change:target=move |event| value.set(event.target().checked())
            />
            {label}
        </label>
    }
    .into_any()
}

/// One of a fixed list of values, each with its text.
pub fn choice<T: Bindable>(
    label: impl Into<TextProp>,
    value: Bound<T>,
    options: impl IntoIterator<Item = (T, impl ToString)>,
) -> AnyView {
    let options = options.into_iter().map(|own| (own.0, own.1.to_string()));
    let (values, texts): (Vec<T>, Vec<String>) = options.unzip();
    let known = values.clone();
    let chosen = value.map(
        move |value| known.iter().position(|own| own == value),
        move |value, at| {
            _ = at
                .and_then(|at| values.get(at))
                .map(|own| *value = own.clone())
        },
    );
    select(label.into(), chosen, texts)
}

fn select(label: TextProp, chosen: Bound<Option<usize>>, texts: Vec<String>) -> AnyView {
    let option = |(at, text): (usize, String)| {
        let is_chosen = move || chosen.get() == Some(at);
        view! {
            <option selected=untrack(is_chosen) prop:selected=is_chosen>
                {text}
            </option>
        }
    };
    let name = label.clone();
    view! {
        <label class="field">
            <span>{move || label.get()}</span>
            <select
                aria-label=move || name.get()
                on:change:target=move |event| {
                    chosen.set(event.target().selected_index().try_into().ok());
                }
            >
                {texts.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

/// A name from the open file, such as a sheet's. With no file to choose from, it is typed.
#[component]
pub fn Pick(
    #[prop(into)] label: TextProp,
    value: Bound<String>,
    #[prop(into)] names: Signal<Vec<String>>,
    /// What to call the empty name, where that may be chosen.
    #[prop(optional)]
    none: Option<&'static str>,
) -> impl IntoView {
    let options = Memo::new(move |_| {
        let names = Some(names.get()).filter(|names| !names.is_empty())?;
        let named = names.iter().map(|name| (name.clone(), name.clone()));
        let none = none.map(|text| (String::new(), text.to_owned()));
        let mut options: Vec<_> = none.into_iter().chain(named).collect();
        let current = value.get();
        if !options.iter().any(|own| own.0 == current) {
            let text = engine::definition::or_default(&current, "Choose…").to_owned();
            options.insert(0, (current, text));
        }
        Some(options)
    });
    move || match (options.get(), label.clone()) {
        (Some(options), label) => choice(label, value, options),
        (None, label) => {
            view! { <Text label value placeholder=none.unwrap_or_default() /> }.into_any()
        }
    }
}

#[component]
pub fn RemoveButton(
    #[prop(into)] what: String,
    #[prop(into)] on_press: Callback<()>,
) -> impl IntoView {
    let label = format!("Remove {what}");
    view! {
        <button
            type="button"
            class="icon"
            aria-label=label.clone()
            title=label
            on:click=move |_| on_press.run(())
        >
            {Icon::Close.view()}
        </button>
    }
    .into_any()
}

/// Settings that most people do not need.
#[component]
pub fn Folded(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <details class="folded">
            <summary>{title}</summary>
            <div class="group">{children()}</div>
        </details>
    }
    .into_any()
}

/// Texts with commas between them.
pub fn listed(texts: Bound<Vec<String>>) -> Bound<String> {
    let read = |typed: &str| {
        let texts = typed
            .split(',')
            .map(str::trim)
            .filter(|own| !own.is_empty());
        texts.map(str::to_owned).collect()
    };
    texts.as_text(|texts| texts.join(", "), read)
}

pub fn whole_number(number: Bound<Option<u32>>) -> Bound<String> {
    number.as_text(
        |own| own.map(|own| own.to_string()).unwrap_or_default(),
        |own| own.trim().parse().ok(),
    )
}

/// A number that may be left empty.
pub fn optional_number(number: Bound<Option<f64>>) -> Bound<String> {
    let read = |typed: &str| engine::numbers::unambiguous(typed.trim().trim_end_matches('%'));
    number.as_text(
        |own| own.map(|own| own.to_string()).unwrap_or_default(),
        read,
    )
}

#[component]
pub fn YamlArea(text: RwSignal<String>) -> impl IntoView {
    view! {
        <textarea
            class="yaml"
            aria-label="YAML"
            spellcheck="false"
            wrap="off"
            prop:value=text
            on:input:target=move |event| text.set(event.target().value())
        />
    }
    .into_any()
}
