//! Every setting of a table loader, and of a source.

use engine::dates::MONTH_NAMES;
use engine::definition::{DEFAULT_SCHEMA, LoadMode, Locale, OnBadCell, TableSettings};
use engine::numbers::Decimal;
use leptos::prelude::*;

use super::columns::Columns;
use super::graph::GraphName;
use super::inputs::Inputs;
use crate::pages::loader::editor::Editor;
use crate::pages::loader::fetching::{Alerting, Fetching};
use crate::pages::loader::settings::{Expected, Identity, Section, TimeZone};
use crate::parts::{Bound, Check, Pick, Text, choice, listed, part, whole_number};

#[component]
pub fn Settings() -> impl IntoView {
    let editor: Editor = expect_context();
    let definition = editor.bound();
    let table = definition.map(
        |own| own.table.clone().unwrap_or_default(),
        |own, table| own.table = Some(table),
    );
    let inputs = definition.map(
        |own| own.inputs.clone().unwrap_or_default(),
        |own, inputs| own.inputs = Some(inputs),
    );
    let is_table = definition.watch(|own| own.table.is_some());
    let is_graph = definition.watch(|own| own.graph.is_some());
    let source = move || match is_graph.get() {
        true => view! { <Section title="What each load makes"><GraphName /></Section> },
        false => view! { <Section title="File inputs"><Inputs inputs /></Section> },
    };
    view! {
        <div class="settings" role="region" aria-label="Settings">
            <Identity />
            <Fetching />
            <Show when=move || is_table.get() fallback=source>
                <Section title="What each load does">
                    <Loading table />
                </Section>
                <Section title="Columns">
                    <Columns table />
                </Section>
                <Section title="How the file is written">
                    <Writing table />
                </Section>
            </Show>
            <Section title="When files come">
                <Expected />
                <TimeZone zone=part!(definition.time_zone) />
                <Check
                    label="A second person must approve each load"
                    value=part!(definition.checks.approval)
                />
            </Section>
            <Alerting />
        </div>
    }
    .into_any()
}

#[component]
fn Loading(table: Bound<TableSettings>) -> impl IntoView {
    view! {
        <div class="pair">
            <Text label="Schema" value=part!(table.schema) placeholder=DEFAULT_SCHEMA />
            <Text label="Table" value=part!(table.name) />
        </div>
        <div class="pair">
            {choice("Each load", part!(table.mode), LoadMode::ALL.map(|own| (own.0, own.2)))}
            {choice("On a bad cell", part!(table.on_bad_cell), OnBadCell::ALL)}
        </div>
    }
    .into_any()
}

#[component]
fn Writing(table: Bound<TableSettings>) -> impl IntoView {
    let editor: Editor = expect_context();
    let sheets = Memo::new(move |_| {
        editor
            .table_preview()
            .map(|own| own.sheets)
            .unwrap_or_default()
    });
    let locales = [(None, "Ask where it matters".to_owned())]
        .into_iter()
        .chain(Locale::ALL.map(|own| (Some(own.0), own.0.title())));
    let usual = table.watch(|own| own.dates.map(Locale::year_starts));
    let months = move || {
        let first = usual
            .get()
            .map_or("As in the date format".to_owned(), |own| {
                format!("{}, as usual there", MONTH_NAMES[own as usize - 1])
            });
        let all = (1..)
            .zip(MONTH_NAMES)
            .map(|own| (Some(own.0), (*own.1).to_owned()));
        choice(
            "Financial years start in",
            part!(table.year_starts),
            [(None, first)].into_iter().chain(all),
        )
    };
    let marks = [
        (None, "Ask where it matters"),
        (Some(Decimal::Point), "A point: 1,234.5"),
        (Some(Decimal::Comma), "A comma: 1.234,5"),
    ];
    view! {
        <Show when=move || { sheets.read().len() > 1 || !table.get().sheet.is_empty() }>
            <Pick
                label="Sheet"
                value=part!(table.sheet)
                names=sheets
                none="The one with the most rows"
            />
        </Show>
        <div class="pair">
            <Text
                label="Heading row, or 0 for none"
                value=whole_number(part!(table.heading_row))
                placeholder="Found in each file"
            />
            <Text
                label="Footer rows"
                value=whole_number(part!(table.footer_rows))
                placeholder="A total, if any"
            />
        </div>
        <div class="pair">{choice("Date format", part!(table.dates), locales)}{months}</div>
        <div class="pair">
            {choice("Decimal mark", part!(table.decimal), marks)}
            <Text
                label="Texts that mean empty"
                value=listed(part!(table.empty))
                placeholder="#NA, -"
            />
        </div>
        <Check
            label="Dates in the headings become date and value rows"
            value=table.map(|own| own.wide != Some(false), |own, is_wide| own.wide = Some(is_wide))
        />
    }
    .into_any()
}
