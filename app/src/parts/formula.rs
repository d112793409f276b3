//! A field for a template or an expression: chips, completion after `{`, and its live result.

use engine::template::Mistake;
use leptos::prelude::*;
use leptos::{ev, html};

use super::Bound;

/// The text area of a formula, and the name that is being typed in it.
#[derive(Clone, Copy)]
struct Typing {
    area: NodeRef<html::Textarea>,
    value: Bound<String>,
    /// What stands between an open `{` and the caret.
    begun: RwSignal<Option<String>>,
    /// The position of the highlighted offer.
    chosen: RwSignal<usize>,
}

impl Typing {
    /// The text before and after the selection, which the browser counts in UTF-16.
    fn around(self) -> Option<(String, String)> {
        let area = self.area.get()?;
        let units: Vec<_> = area.value().encode_utf16().collect();
        let (start, end) = (area.selection_start().ok()??, area.selection_end().ok()??);
        let (before, after) = (units.get(..start as usize)?, units.get(end as usize..)?);
        Some((
            String::from_utf16_lossy(before),
            String::from_utf16_lossy(after),
        ))
    }

    fn notice(self) {
        let begun = self.around().and_then(|(before, _)| {
            let (_, name) = before.rsplit_once('{')?;
            (!name.contains('}')).then(|| name.to_lowercase())
        });
        self.begun.set(begun);
        self.chosen.set(0);
    }

    /// Puts a name at the caret, in place of one that is begun there.
    fn insert(self, name: &str, is_bare: bool) -> Option<()> {
        let (area, (before, after)) = (self.area.get()?, self.around()?);
        let (mut before, mut after) = (&before[..], &after[..]);
        if let Some((start, _)) = before.rsplit_once('{').filter(|own| !own.1.contains('}')) {
            before = start;
            let rest = after.split_once('}').filter(|own| !own.0.contains('{'));
            after = rest.map_or(after, |own| own.1);
        }
        let written = if is_bare && name.starts_with(char::is_alphabetic) {
            format!("{before}{name}")
        } else {
            format!("{before}{{{name}}}")
        };
        let caret = u32::try_from(written.encode_utf16().count()).ok()?;
        area.set_value(&(written + after));
        self.value.set(area.value());
        self.begun.set(None);
        area.set_selection_range(caret, caret).ok()?;
        area.focus().ok()
    }

    fn press(self, event: &ev::KeyboardEvent, offers: &[String], is_bare: bool) {
        let (chosen, count) = (self.chosen.get(), offers.len());
        match (event.key().as_str(), offers.get(chosen)) {
            _ if event.is_composing() => return,
            ("Enter" | "Tab", Some(name)) => _ = self.insert(name, is_bare),
            ("ArrowDown", Some(_)) => self.chosen.set((chosen + 1) % count),
            ("ArrowUp", Some(_)) => self.chosen.set((chosen + count - 1) % count),
            ("Escape", Some(_)) => self.begun.set(None),
            ("Enter", None) => {}
            _ => return,
        }
        event.prevent_default();
    }
}

/// The names that hold what was typed, those that begin with it first.
fn offers(names: &[String], begun: &str) -> Vec<String> {
    let position = |name: &String| name.to_lowercase().find(begun.trim());
    let mut found: Vec<_> = names
        .iter()
        .filter(|own| position(own).is_some())
        .cloned()
        .collect();
    found.sort_by_key(|name| position(name) != Some(0));
    found
}

#[component]
pub fn Formula(
    #[prop(into)] label: Signal<String>,
    /// What is seen of the label, if less than all.
    short: Option<&'static str>,
    value: Bound<String>,
    placeholder: &'static str,
    /// The names that it may use.
    names: Memo<Vec<String>>,
    /// What it makes, where there is something to try it on.
    made: Memo<Option<Result<String, Mistake>>>,
    shows_chips: Signal<bool>,
    /// Whether names need no braces, as in an expression.
    bare_names: bool,
) -> impl IntoView {
    let typing = Typing {
        area: NodeRef::new(),
        value,
        begun: RwSignal::new(None),
        chosen: RwSignal::new(0),
    };
    let offered = Memo::new(move |_| {
        let begun = typing.begun.get();
        begun
            .map(|begun| offers(&names.read(), &begun))
            .unwrap_or_default()
    });
    let mistake = Memo::new(move |_| made.get()?.err());
    let chip = move |name: String| {
        let text = name.clone();
        view! {
            <button
                type="button"
                class="chip"
                on:click=move |_| _ = typing.insert(&name, bare_names)
            >
                {text}
            </button>
        }
    };
    view! {
        <div class="formula">
            <label class="field">
                <span>{move || short.map_or_else(|| label.get(), str::to_owned)}</span>
                <div class="formula-text">
                    <div aria-hidden="true">{move || marked(&value.get(), mistake.get())}</div>
                    <textarea
                        node_ref=typing.area
                        rows="1"
                        spellcheck="false"
                        autocapitalize="off"
                        aria-label=label
                        aria-autocomplete="list"
                        aria-invalid=move || mistake.read().is_some().to_string()
                        placeholder=placeholder
                        prop:value=move || value.get()
                        on:input:target=move |event| {
                            value.set(event.target().value().replace('\n', ""));
                            typing.notice();
                        }
                        on:keydown=move |event| typing.press(&event, &offered.get(), bare_names)
                        on:click=move |_| typing.begun.set(None)
                        on:blur=move |_| _ = typing.begun.try_set(None)
                    />
                    <Offers typing offered bare_names />
                </div>
            </label>
            <output>{move || made.get().map(|made| outcome(made, value))}</output>
            <div class="chips" hidden=move || !shows_chips.get()>
                <For each=move || names.get() key=String::clone children=chip />
            </div>
        </div>
    }
    .into_any()
}

#[component]
fn Offers(typing: Typing, offered: Memo<Vec<String>>, bare_names: bool) -> impl IntoView {
    const MOST: usize = 8;
    let offer = move |(at, name): (usize, String)| {
        let text = name.clone();
        // On the press, since the text area would lose the focus before a click.
        let take = move |event: ev::MouseEvent| {
            event.prevent_default();
            typing.insert(&name, bare_names);
        };
        let is_chosen = (typing.chosen.get() == at).to_string();
        view! { <li role="option" aria-selected=is_chosen on:mousedown=take>{text}</li> }
    };
    let shown = move || {
        let first = typing.chosen.get().saturating_sub(MOST - 1);
        offered
            .get()
            .into_iter()
            .enumerate()
            .skip(first)
            .take(MOST)
            .map(offer)
            .collect_view()
    };
    view! {
        <ul
            role="listbox"
            aria-label="Names"
            aria-live="polite"
            hidden=move || offered.read().is_empty()
        >
            {shown}
        </ul>
    }
    .into_any()
}

/// The text as it is seen, with its mistake marked. The text area over it is transparent.
fn marked(text: &str, mistake: Option<Mistake>) -> impl IntoView + use<> {
    let span = mistake.map(|own| own.span);
    let span = span
        .filter(|own| text.get(own.clone()).is_some())
        .unwrap_or(0..0);
    let piece = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    view! {
        {piece(&text[..span.start])}
        {piece(&text[span.clone()]).map(|wrong| view! { <mark>{wrong}</mark> })}
        {piece(&text[span.end..])}
    }
}

fn outcome(made: Result<String, Mistake>, value: Bound<String>) -> AnyView {
    let mistake = match made {
        Ok(text) if text.is_empty() => return ().into_any(),
        Ok(text) => return view! { <code class="example">{text}</code> }.into_any(),
        Err(mistake) => mistake,
    };
    let mend = mistake.suggestion.map(|name| {
        let label = format!("Use {name}");
        let mend = move |_| value.update(|text| text.replace_range(mistake.span.clone(), &name));
        view! { <button type="button" class="link" on:click=mend>{label}</button> }
    });
    view! { <p class="mistake">{mistake.message} " " {mend}</p> }.into_any()
}
