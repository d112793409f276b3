//! Where exchange rates are, and what the words in unit texts mean.

use engine::catalog::Basis;
use engine::definition::{Code, Shared};
use engine::series::{Conversions, Rate, UNITS, Word};
use leptos::prelude::*;

use super::retention::RetentionSetting;
use crate::calls::{self, Failure};
use crate::me::may_edit;
use crate::parts::{
    Alert, Bound, FormDialog, Icon, RemoveButton, Text, Title, ask_before_leaving, awaited, choice,
    follow, listed, opener, part, spawn_while, task,
};

#[component]
pub fn Settings() -> impl IntoView {
    let saved = Resource::new(|| (), |()| calls::shared::conversions());
    awaited(saved, |saved| view! { <Editing saved /> })
}

#[component]
fn Editing(saved: (Conversions, Basis)) -> impl IntoView {
    let (edited, saved) = (
        Bound::of(RwSignal::new(saved.0.clone())),
        RwSignal::new(saved),
    );
    let failure = RwSignal::new(None);
    let is_unsaved = move || edited.get() != saved.read().0;
    ask_before_leaving(move || {
        is_unsaved().then_some("Your changes are not saved. Leave without them?")
    });
    let save = move |_| {
        let (item, basis) = (edited.get(), saved.read().1);
        spawn_while(saved, async move {
            match calls::shared::save(Shared::Conversions(item.clone()), basis).await {
                Ok(own) => {
                    saved.set((item, Basis::Version(own.version)));
                    failure.set(None);
                }
                Err(own) => {
                    let theirs = calls::shared::conversions()
                        .await
                        .ok()
                        .filter(|own| own.1 != basis);
                    let way_on = theirs
                        .as_ref()
                        .map_or("", |_| " Saving again replaces their change.");
                    failure.set(Some(format!("{own}{way_on}")));
                    theirs.into_iter().for_each(|own| saved.set(own));
                }
            }
        });
    };
    view! {
        <Title text="Settings" />
        <header class="page-head pinned">
            <div class="identity">
                <h1>"Settings"</h1>
                <Show when=is_unsaved><span class="badge unsaved">"unsaved"</span></Show>
            </div>
            {may_edit().then(|| view! {
                <button class="primary" disabled=move || !is_unsaved() on:click=save>"Save"</button>
            })}
            <Alert message=failure />
        </header>
        <fieldset class="bare page group narrow" disabled={!may_edit()}>
            <Currencies edited />
            <Words edited />
        </fieldset>
        <RetentionSetting />
    }
    .into_any()
}

fn capitals(code: Bound<String>) -> Bound<String> {
    code.as_text(String::clone, |text| text.trim().to_uppercase())
}

#[component]
fn Currencies(edited: Bound<Conversions>) -> impl IntoView {
    let rates = part!(edited.rates);
    let usual = [0, 1, 2, 3, 4, 5, 6, 7, 10, 14, 21, 31, 62, 92, 366];
    let days = usual.map(|days: u32| (days, engine::wording::count(days as usize, "day")));
    let row = move |at: usize, rate: Bound<Rate>| {
        view! {
            <div class="line rate">
                <Text label="Currency" value=capitals(part!(rate.currency)) placeholder="USD" />
                <Text
                    label="Record of its rate"
                    value=part!(rate.source)
                    placeholder="A record's _id, or RECORD:SERIES"
                />
                <RemoveButton what="the rate" on_press=move || rates.remove(at) />
            </div>
        }
    };
    view! {
        <h2>"Currencies"</h2>
        <p class="hint">
            "Rates are records like any other: load them first. Each says how much of its \
             currency one of the base currency buys. A month or a year takes the average of the \
             rates published in it."
        </p>
        <div class="pair">
            <Text label="Base currency" value=capitals(part!(edited.base)) />
            {choice("A day with no rate takes one as old as", part!(edited.rate_days), days)}
        </div>
        <fieldset class="lines">
            <legend>"Rates"</legend>
            {rates.each(row)}
            <button class="link" on:click=move |_| rates.add()>
                {Icon::Plus.view()} "Add a rate"
            </button>
            {opener("link", "Take them from a loader", move |on_close| view! {
                <TakeRates edited on_close />
            })}
        </fieldset>
    }
    .into_any()
}

#[component]
fn TakeRates(edited: Bound<Conversions>, on_close: Callback<()>) -> impl IntoView {
    let loaders = follow(
        || Some(()),
        async |()| calls::loaders::definitions().await.ok(),
    )
    .last;
    let chosen = RwSignal::new(None::<Code>);
    let submit = task(async move || {
        let refused = |text: &str| Failure::Refused(text.to_owned());
        let mut found =
            calls::shared::rates_of(chosen.get().ok_or(refused("Choose a loader."))?).await?;
        found.retain(|own| own.currency != edited.get().base);
        if found.is_empty() {
            return Err(refused(
                "None of its records has an _id that ends in a currency's code.",
            ));
        }
        edited.update(|own| {
            own.rates
                .retain(|rate| !found.iter().any(|new| new.currency == rate.currency));
            own.rates.extend(found);
        });
        Ok(())
    });
    let options = move || {
        let loaders = loaders.get().unwrap_or_default().into_iter();
        let loaders = loaders.map(|own| (Some(own.code.clone()), own.title().to_owned()));
        choice(
            "Loader",
            Bound::of(chosen),
            [(None, "Choose…".to_owned())].into_iter().chain(loaders),
        )
    };
    view! {
        <FormDialog title="Take rates from a loader" button="Take the rates" submit on_close>
            {options}
            <p class="hint">
                "Each of its records whose _id ends in a currency's code becomes that currency's \
                 rate."
            </p>
        </FormDialog>
    }
    .into_any()
}

#[component]
fn Words(edited: Bound<Conversions>) -> impl IntoView {
    let (words, tried) = (part!(edited.words), RwSignal::new("cents/lb".to_owned()));
    let row = move |at: usize, word: Bound<Word>| {
        let units = UNITS
            .iter()
            .map(|own| (own.code.to_owned(), format!("{}: {}", own.code, own.name)));
        let units = [(String::new(), "None".to_owned())]
            .into_iter()
            .chain(units);
        // A text that is no number, or could be two, is a scale of 0, which cannot be saved.
        let read = |text: &str| engine::numbers::unambiguous(text).unwrap_or(0.0);
        let scale = part!(word.scale).as_text(f64::to_string, read);
        view! {
            <div class="line word">
                <Text label="Texts" value=listed(part!(word.texts)) />
                <Text label="Its currency" value=capitals(part!(word.currency)) />
                <Text label="Scale" value=scale />
                {choice("Unit", part!(word.unit), units)}
                <RemoveButton what="the row" on_press=move || words.remove(at) />
            </div>
        }
    };
    view! {
        <h2>"Words in unit texts"</h2>
        <p class="hint">
            "A text such as $/mt is split into a currency, a scale and a unit by this table. \
             Codes such as USD and KG, and the units' own names, need no row. An index or an \
             unknown word is never converted."
        </p>
        <div>
            <Text label="Try a unit text" value=Bound::of(tried) />
            <output class="example">{move || edited.get().explain(&tried.get())}</output>
        </div>
        <div class="lines">
            <div class="line word quiet" aria-hidden="true">
                {["Texts", "Currency", "Scale", "Unit"].map(|own| view! { <span>{own}</span> })}
            </div>
            {words.each(row)}
            <button class="link" on:click=move |_| words.add()>
                {Icon::Plus.view()} "Add a row"
            </button>
        </div>
    }
    .into_any()
}
