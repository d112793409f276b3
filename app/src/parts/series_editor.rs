//! The series of a set, or of a loader's own copy, to edit.

use engine::definition::{SeriesDefinition, SeriesKind};
use engine::names::{free_name, name_of};
use engine::plan::Setting;
use engine::series::{BASE, Calendar, Method};
use leptos::prelude::*;

use super::{
    Bound, Check, Folded, Icon, NameField, PickField, RemoveButton, TemplateField, Text, choice,
    part,
};

const KINDS: [(SeriesKind, &str); 2] = [
    (SeriesKind::Event, "Event series"),
    (SeriesKind::Smart, "Smart series"),
];

/// What a new set starts with.
pub fn first_series() -> Vec<SeriesDefinition> {
    vec![SeriesDefinition {
        id: "VALUE".to_owned(),
        ..SeriesDefinition::default()
    }]
}

pub fn calendar_choice(value: Bound<Option<Calendar>>, none: &'static str) -> AnyView {
    let calendars = Calendar::ALL.map(|(own, title)| (Some(own), title));
    choice(
        "Calendar",
        value,
        [(None, none)].into_iter().chain(calendars),
    )
}

#[component]
pub fn SeriesEditor(definitions: Bound<Vec<SeriesDefinition>>) -> impl IntoView {
    let add = move |_| {
        definitions.update(|all| {
            let id = free_name("SERIES", |id| all.iter().any(|own| own.id == id));
            let base = all.first().map(|own| own.id.clone()).unwrap_or_default();
            all.push(SeriesDefinition {
                id,
                base,
                ..SeriesDefinition::default()
            });
        });
    };
    view! {
        <div class="series-cards">
            {definitions.each(move |at, series| view! { <Card at series definitions /> })}
        </div>
        <button type="button" class="link" on:click=add>{Icon::Plus.view()} "Add a series"</button>
    }
    .into_any()
}

/// The series that were based on `old` keep to the series at `at`, which had that id.
fn follow_renaming(all: &mut [SeriesDefinition], at: usize, old: &str) {
    let ids: Vec<_> = all.iter().map(|own| name_of(&own.id)).collect();
    let is_own = |id: &&String| !id.is_empty() && ids.iter().filter(|own| own == id).count() == 1;
    if let Some(new) = ids.get(at).filter(is_own)
        && !old.is_empty()
        && !ids.iter().any(|own| own == old)
    {
        all.iter_mut()
            .filter(|own| own.base == old)
            .for_each(|own| own.base.clone_from(new));
    }
}

#[component]
fn Card(
    at: usize,
    series: Bound<SeriesDefinition>,
    definitions: Bound<Vec<SeriesDefinition>>,
) -> impl IntoView {
    let kind = series.map(SeriesDefinition::kind, SeriesDefinition::set_kind);
    // Only once the id is typed, since on the way it may be that of another series.
    let (id, before) = (part!(series.id), StoredValue::new(String::new()));
    let renamed = move |_| {
        if let Some(old) = before
            .try_get_value()
            .filter(|old| *old != name_of(&id.get()))
        {
            definitions.update(|all| follow_renaming(all, at, &old));
        }
    };
    // A smart series stays one when its base and its expression are cleared.
    let smart = series.map(Clone::clone, |own, new: SeriesDefinition| {
        *own = new;
        own.kind = (own.base.is_empty() && own.expression.is_empty()).then_some(SeriesKind::Smart);
    });
    let source = move || match kind.get() {
        SeriesKind::Event => view! {
            <PickField
                setting=Setting::SeriesField(at)
                label="Event field"
                value=part!(series.field)
                none="The value field"
            />
        }
        .into_any(),
        SeriesKind::Smart => view! {
            <PickField
                setting=Setting::SeriesBase(at)
                label="Based on"
                value=part!(smart.base)
                none="None"
            />
            <TemplateField
                setting=Setting::SeriesExpression(at)
                short="Expression"
                value=part!(smart.expression)
                placeholder=BASE
            />
        }
        .into_any(),
    };
    view! {
        <div class="card group" role="group" aria-label=move || format!("Series {}", id.get())>
            <div class="item">
                <NameField
                    setting=Setting::SeriesId(at)
                    label="Id"
                    value=id
                    on:focusin=move |_| before.set_value(name_of(&id.get()))
                    on:focusout=renamed
                />
                {choice("Kind", kind, KINDS)}
                <RemoveButton what="the series" on_press=move || definitions.remove(at) />
            </div>
            {source}
            <div class="pair">
                <TemplateField
                    setting=Setting::SeriesCurrency(at)
                    short="Currency"
                    value=part!(series.currency)
                    placeholder="As its source"
                />
                <TemplateField
                    setting=Setting::SeriesUnits(at)
                    short="Units"
                    value=part!(series.units)
                    placeholder="As its source"
                />
            </div>
            <div class="pair">
                {calendar_choice(part!(series.calendar), "As the loader's")}
                {choice("By", part!(series.method), Method::ALL)}
            </div>
            <Folded title="Name, and gaps">
                <TemplateField
                    setting=Setting::SeriesName(at)
                    short="Name"
                    value=part!(series.name)
                    placeholder="Optional"
                />
                <Check label="Missing counts as zero" value=part!(series.missing_as_zero) />
                <Show when=move || kind.get() == SeriesKind::Event>
                    <Text
                        label="Event list"
                        value=part!(series.list)
                        placeholder="The one that fits the calendar"
                    />
                </Show>
            </Folded>
        </div>
    }
    .into_any()
}

#[component]
pub fn ExpressionHelp() -> impl IntoView {
    let example = |(_, example): (&str, &'static str)| view! { <li><code>{example}</code></li> };
    view! {
        <Folded title="What an expression can use">
            <p class="hint">
                "BASE is the base, in this series' currency and units. Name the record's other \
                 series and number properties, or another record's series as RECORD:SERIES. The \
                 functions:"
            </p>
            <ul>{engine::expression::FUNCTIONS.map(example)}</ul>
        </Folded>
    }
    .into_any()
}
