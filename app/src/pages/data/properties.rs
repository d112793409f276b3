//! A record's properties, which can be set by hand, and where its events come from.

use engine::catalog::RecordDetail;
use engine::definition::PropertyKind;
use engine::series::ListInfo;
use engine::value::Value;
use leptos::prelude::*;

use crate::calls;
use crate::parts::{Bound, Check, FormDialog, Text, choice, editors_opener, task, value_text};
use crate::paths::loader_path;

#[component]
pub fn Properties(record: RecordDetail, #[prop(into)] on_change: Callback<()>) -> impl IntoView {
    let mut all = record.loaded.clone();
    all.extend(record.by_hand.clone());
    let list = |(name, list): (&String, &ListInfo)| {
        let about = format!("{} {}", list.span.frequency().to_lowercase(), list.kind);
        view! {
            <li><span class="id">{name.clone()}</span> " " <span class="quiet">{about}</span></li>
        }
    };
    let lists = record.lists.iter().map(list).collect_view();
    let loader = |code: &String| view! { <li><a href=loader_path(code)>{code.clone()}</a></li> };
    let loaders = record.loaders.iter().map(loader).collect_view();
    let record = StoredValue::new(record);
    let edit = move |name: String| {
        move |on_close| {
            view! {
                <SetProperty record=record.get_value() name=name.clone() on_change on_close />
            }
        }
    };
    let row = move |(name, value): (String, Value)| {
        let is_by_hand = record.read_value().by_hand.contains_key(&name);
        view! {
            <div>
                <dt>
                    {name.clone()}
                    " "
                    {is_by_hand.then(|| view! { <span class="badge">"set by hand"</span> })}
                </dt>
                <dd>
                    <span>{value_text(&value)}</span>
                    {editors_opener("link", "Change", edit(name.clone()))}
                </dd>
            </div>
        }
    };
    view! {
        <aside class="record-about group" aria-label="Properties">
            <h2>"Properties"</h2>
            <dl class="group">{all.into_iter().map(row).collect_view()}</dl>
            {editors_opener("link", "Set a property by hand", edit(String::new()))}
            <h2>"Event lists"</h2>
            <ul>{lists}</ul>
            <h2>"Loaders"</h2>
            <ul>{loaders}</ul>
        </aside>
    }
    .into_any()
}

#[component]
fn SetProperty(
    record: RecordDetail,
    name: String,
    on_change: Callback<()>,
    on_close: Callback<()>,
) -> impl IntoView {
    let (loaded, by_hand) = (record.loaded.get(&name), record.by_hand.get(&name));
    let (current, is_new) = (by_hand.or(loaded), name.is_empty());
    let undo = by_hand.map(|_| match loaded {
        Some(loaded) => format!("Go back to the loaded value, {}", value_text(loaded)),
        None => "Take the property off the record".to_owned(),
    });
    let title = if is_new {
        "Set a property by hand".to_owned()
    } else {
        format!("Change {name}")
    };
    let text = RwSignal::new(
        current
            .map(|own| own.text().into_owned())
            .unwrap_or_default(),
    );
    let chosen = RwSignal::new(current.map(PropertyKind::of));
    // A new property is a number if it looks like one, until its type is chosen.
    let likely = move || {
        if Value::Text(text.get()).number().is_some() {
            PropertyKind::Number
        } else {
            PropertyKind::Text
        }
    };
    let kind = Bound::new(
        move || chosen.get().unwrap_or_else(likely),
        move |own| chosen.set(Some(own)),
    );
    let (id, name, undoes) = (
        StoredValue::new(record.id),
        RwSignal::new(name),
        RwSignal::new(false),
    );
    let submit = task(async move || {
        let value = (!undoes.get()).then(|| (kind.get(), text.get()));
        calls::data::set_property(id.get_value(), name.get(), value).await?;
        on_change.run(());
        Ok(())
    });
    view! {
        <FormDialog title button="Save" submit on_close>
            {is_new.then(|| view! { <Text label="Property" value=Bound::of(name) /> })}
            <div class="pair" hidden=undoes>
                <Text label="Value" value=Bound::of(text) />
                {choice("Type", kind, PropertyKind::ALL)}
            </div>
            {undo.map(|label| view! { <Check label value=Bound::of(undoes) /> })}
            <p class="hint">"Later loads leave a property that is set by hand as it is."</p>
        </FormDialog>
    }
    .into_any()
}
