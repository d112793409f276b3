//! Settings in the screen's own words: those of one loader, or what changed between two.

use engine::definition::{Described, Difference};
use leptos::prelude::*;

/// A table's rows, with a heading wherever the section changes.
fn sectioned<T>(
    items: &[T],
    section: fn(&T) -> &String,
    row: fn(&T) -> AnyView,
) -> impl IntoView + use<T> {
    let group = |own: &[T]| {
        view! {
            <tbody>
                <tr><th colspan="3" scope="rowgroup">{section(&own[0]).clone()}</th></tr>
                {own.iter().map(row).collect_view()}
            </tbody>
        }
    };
    items
        .chunk_by(|one, next| section(one) == section(next))
        .map(group)
        .collect_view()
}

#[component]
pub fn SettingList(settings: Vec<Described>) -> impl IntoView {
    let row = |own: &Described| {
        view! { <tr><td>{own.label.clone()}</td><td colspan="2">{own.value.clone()}</td></tr> }
            .into_any()
    };
    view! { <table class="differences">{sectioned(&settings, |own| &own.section, row)}</table> }
        .into_any()
}

#[component]
pub fn Differences(differences: Vec<Difference>) -> impl IntoView {
    if differences.is_empty() {
        return view! { <p class="quiet">"No setting differs."</p> }.into_any();
    }
    let row = |own: &Difference| change_row([&own.label, &own.before, &own.after]);
    view! {
        <table class="differences" aria-label="Differences">
            {sectioned(&differences, |own| &own.section, row)}
        </table>
    }
    .into_any()
}

/// Something, with its text before and after. The part that differs is marked.
pub fn change_row([label, before, after]: [&str; 3]) -> AnyView {
    let (old, new) = (words(before), words(after));
    let start = old
        .iter()
        .zip(&new)
        .take_while(|own| own.0 == own.1)
        .count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(|own| own.0 == own.1).count();
    let side = |words: &[&str], mark: fn(String) -> AnyView| {
        let (middle, tail) = words[start..].split_at(words.len() - start - end);
        let piece = |words: &[&str]| Some(words.concat()).filter(|own| !own.is_empty());
        let none = words
            .is_empty()
            .then(|| view! { <span class="quiet">"None"</span> });
        view! { {piece(&words[..start])} {piece(middle).map(mark)} {piece(tail)} {none} }
    };
    view! {
        <tr>
            <td>{label.to_owned()}</td>
            <td>{side(&old, |text| view! { <del>{text}</del> }.into_any())}</td>
            <td class="after">{side(&new, |text| view! { <ins>{text}</ins> }.into_any())}</td>
        </tr>
    }
    .into_any()
}

/// A text as its runs of letters and digits, and each other character.
fn words(text: &str) -> Vec<&str> {
    let is_part = |character: char| character.is_alphanumeric() || character == '.';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|own| !is_part(own)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(run.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}
