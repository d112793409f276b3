//! A source's file inputs.

use engine::definition::{Input, InputFormat};
use leptos::prelude::*;

use super::yaml::InputEditor;
use crate::parts::{Bound, RemoveButton, opener};

/// What a new input starts from, in the order of [`InputFormat::ALL`].
const BLANKS: [(&str, &str); 3] = [
    (
        "Add delimited",
        "\
fileNamePattern: orders%.csv
incrementalFileNamePattern:
schema: uploads
table: orders
delimiter: ','
headerRowsCount: 1
required: false
columns:
- name: id
  type: String
  size: 20
- name: amount
  type: Decimal
  precision: 18
  scale: 2
- name: placed
  type: Timestamp
  dateFormat:
  - yyyy-MM-dd
",
    ),
    (
        "Add JSON",
        "\
fileNamePattern: orders%.json
incrementalFileNamePattern:
schema: uploads
required: false
startAt: ''
multiJsonObjectFileFormat: false
objects:
- name: orders
  path: orders
  cascadePaths: []
  ignorePaths: []
",
    ),
    (
        "Add XML",
        "\
fileNamePattern: orders%.xml
incrementalFileNamePattern:
schema: uploads
required: false
tables:
- name: orders
  path: //orders/order
  recursive: false
  cascadePaths: []
  renamePaths: []
  ignorePaths: []
",
    ),
];

#[component]
pub fn Inputs(inputs: Bound<Vec<Input>>) -> impl IntoView {
    let card = move |at: usize, input: Bound<Input>| {
        let about = move || {
            let own = input.get();
            let tables = own
                .table_names()
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", ");
            let pattern = |(label, pattern): (&'static str, &str)| {
                (!pattern.is_empty()).then(
                    || view! { <p class="hint">{label} <code>{pattern.to_owned()}</code></p> },
                )
            };
            view! {
                <div>
                    <strong>{tables}</strong>
                    " "
                    <span class="badge">{own.format().title()}</span>
                    " "
                    {own.required.then(|| view! { <span class="badge">"required"</span> })}
                    {[
                        ("Full files: ", own.full_pattern()),
                        ("Incremental files: ", &own.incremental_file_name_pattern),
                    ]
                        .map(pattern)}
                </div>
            }
        };
        let edit = move |on_close| {
            let on_apply = Callback::new(move |own| input.set(own));
            view! {
                <InputEditor
                    title=format!("The input {}", input.get().title())
                    start=Ok(input.get())
                    on_apply
                    on_close
                />
            }
        };
        view! {
            <div class="card input">
                {about} {opener("", "Edit", edit)}
                <RemoveButton what="the input" on_press=move || inputs.remove(at) />
            </div>
        }
    };
    let add = move |(format, title): (InputFormat, &'static str)| {
        let (label, yaml) = BLANKS[format as usize];
        opener("", label, move |on_close| {
            let on_apply = Callback::new(move |own| inputs.update(|all| all.push(own)));
            let title = format!("A new input: {title}");
            view! { <InputEditor title start=Err(yaml) on_apply on_close /> }
        })
    };
    view! {
        {inputs.each(card)}
        <div class="pair">{InputFormat::ALL.map(add)}</div>
        <p class="hint">"Or drop a sample file, and its input is drafted from it."</p>
    }
    .into_any()
}
