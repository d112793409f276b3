//! Two versions side by side: by setting, as YAML, and by what they make of the dropped file.

use engine::definition::Definition;
use engine::preview::{Changed, Effect, Request};
use engine::wording::grouped;
use leptos::prelude::*;

use crate::calls;
use crate::desk::{DropArea, worker};
use crate::pages::loader::editor::Editor;
use crate::parts::{Address, Alert, Differences, change_row, follow};

type Pair = Memo<Option<[Definition; 2]>>;

#[component]
pub fn Comparing(pair: Pair) -> impl IntoView {
    let (editor, address): (Editor, _) = (expect_context(), Address::here());
    let current = Memo::new(move |_| address.get("by"));
    let tab = move |(key, title): (&'static str, &'static str)| {
        let is_current = move || (current.get() == key).then_some("page");
        view! {
            <a href=move || address.with(&[("by", key)]) data-noscroll="" aria-current=is_current>
                {title}
            </a>
        }
    };
    let settings = move || {
        let [before, after] = pair.get()?;
        Some(view! { <Differences differences=editor.differences(&before, &after) /> })
    };
    view! {
        <nav class="tabs" aria-label="Ways to compare">
            {[("", "Settings"), ("yaml", "As YAML")].map(tab)}
            {(!editor.is_served.get_untracked()).then(|| tab(("file", "On a file")))}
        </nav>
        <div class="tab-page padded" tabindex="0">
            {move || match current.get().as_str() {
                "yaml" => view! { <YamlLines pair /> }.into_any(),
                "file" => view! { <OnFile pair /> }.into_any(),
                _ => settings.into_any(),
            }}
        </div>
    }
    .into_any()
}

#[component]
fn YamlLines(pair: Pair) -> impl IntoView {
    let fetch = async |[before, after]: [Definition; 2]| {
        Some(calls::loaders::compare_yaml(before, after).await)
    };
    let lines = follow(move || pair.get(), fetch).last;
    let line = |(sign, text): (char, String)| match sign {
        '-' => view! { <del>{format!("- {text}")}</del> }.into_any(),
        '+' => view! { <ins>{format!("+ {text}")}</ins> }.into_any(),
        _ => view! { <span>{format!("  {text}")}</span> }.into_any(),
    };
    view! {
        <Alert message=Signal::derive(move || Some(lines.get()?.err()?.to_string())) />
        <pre class="yaml-lines">
            {move || Some(lines.get()?.ok()?.into_iter().map(line).collect_view())}
        </pre>
    }
    .into_any()
}

#[component]
fn OnFile(pair: Pair) -> impl IntoView {
    let editor: Editor = expect_context();
    let source = move || {
        let pair = editor.desk.file().and(pair.get())?;
        Some(Request::Effect(
            pair.map(|own| editor.completed(&own)).into(),
        ))
    };
    let effect = follow(source, async |request| {
        worker::ask::<Effect>(&request).await.ok()
    })
    .last;
    move || match effect.get().zip(editor.desk.file()) {
        Some((effect, file)) => account(effect, &file.name).into_any(),
        None => view! {
            <DropArea
                title="Drop a file here"
                hint="You will see which ids and values the difference changes."
            />
        }
        .into_any(),
    }
}

fn account(effect: Effect, file_name: &str) -> impl IntoView + use<> {
    let refusal = |(problems, side): (&Vec<String>, &str)| {
        let message = problems
            .first()
            .map(|own| format!("The {side} of the two cannot load {file_name}. {own}"));
        view! { <Alert message /> }
    };
    let refusals = effect
        .problems
        .iter()
        .zip(["first", "second"])
        .map(refusal)
        .collect_view();
    let groups = [
        ("Record ids", effect.records),
        ("Event ids", effect.events),
        ("Values", effect.values),
        ("Names and properties", effect.properties),
        ("Series", effect.series),
    ];
    let is_same =
        groups.iter().all(|own| own.1.count == 0) && effect.problems.iter().all(Vec::is_empty);
    let row = |own: &[String; 3]| change_row(own.each_ref().map(String::as_str));
    let group = |(title, changed): (&str, Changed)| {
        let more = if changed.count > changed.first.len() {
            ", of which these are the first"
        } else {
            ""
        };
        (changed.count > 0).then(|| {
            view! {
                <tbody>
                    <tr>
                        <th colspan="3">
                            {format!("{title}: {} would change{more}", grouped(changed.count))}
                        </th>
                    </tr>
                    {changed.first.iter().map(row).collect_view()}
                </tbody>
            }
        })
    };
    view! {
        {refusals}
        {is_same.then(|| view! { <p>{format!("Both make the same of {file_name}.")}</p> })}
        <table class="differences" aria-label="What would change">{groups.map(group)}</table>
    }
}
