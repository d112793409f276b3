//! The fields of settings that the engine checks: each shows what it makes, or its mistake.

use engine::definition::Definition;
use engine::plan::{Examples, Setting};
use engine::template::Mistake;
use leptos::prelude::*;

use super::{Bound, Formula, Pick, Text};

/// What the fields below it are checked against.
#[derive(Clone, Copy)]
pub struct Checks {
    definition: Memo<Definition>,
    examples: Memo<Examples>,
    /// The template that was edited last, which is the one that shows its chips.
    last: RwSignal<Setting>,
}

impl Checks {
    pub fn provide(definition: Memo<Definition>, examples: Memo<Examples>) {
        let last = RwSignal::new(Setting::RecordId);
        provide_context(Self {
            definition,
            examples,
            last,
        });
    }

    fn made(self, setting: Setting) -> Memo<Option<Result<String, Mistake>>> {
        Memo::new(move |_| self.examples.read().of_setting(setting).cloned())
    }

    fn names(self, setting: Setting) -> Memo<Vec<String>> {
        Memo::new(move |_| self.examples.read().names(setting).to_vec())
    }

    fn title(self, setting: Setting) -> Memo<String> {
        Memo::new(move |_| setting.title(&self.definition.read()))
    }
}

#[component]
pub fn TemplateField(
    setting: Setting,
    value: Bound<String>,
    #[prop(optional)] placeholder: &'static str,
    /// What to show as its label, where its place says the rest.
    #[prop(optional)]
    short: Option<&'static str>,
) -> impl IntoView {
    let checks: Checks = expect_context();
    let made = checks.made(setting);
    // An example that is just the text again says nothing.
    let is_plain =
        move |own: &Result<String, _>| short.is_some() && own.as_ref() == Ok(&value.get());
    view! {
        <Formula
            label=checks.title(setting)
            short
            value
            placeholder
            names=checks.names(setting)
            made=Memo::new(move |_| made.get().filter(|own| !is_plain(own)))
            shows_chips=Signal::derive(move || checks.last.get() == setting)
            bare_names=matches!(setting, Setting::Expression(_) | Setting::SeriesExpression(_))
            on:focusin=move |_| checks.last.set(setting)
        />
    }
    .into_any()
}

#[component]
pub fn NameField(
    setting: Setting,
    label: &'static str,
    value: Bound<String>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    view! { <div><Text label value placeholder /><Fault setting /></div> }.into_any()
}

/// One of the names that a setting may have.
#[component]
pub fn PickField(
    setting: Setting,
    label: &'static str,
    value: Bound<String>,
    none: &'static str,
) -> impl IntoView {
    let checks: Checks = expect_context();
    view! { <div><Pick label value names=checks.names(setting) none /><Fault setting /></div> }
        .into_any()
}

#[component]
pub fn Fault(setting: Setting) -> impl IntoView {
    let made = expect_context::<Checks>().made(setting);
    move || Some(view! { <p class="mistake">{made.get()?.err()?.message}</p> })
}
