//! Every setting of a loader.

mod checks;
mod dates;
mod ids;
mod layout;
mod lines;
mod makes;
mod marks;
mod more;
mod region;
mod renaming;
mod series;

use engine::definition::Code;
use leptos::prelude::*;

pub use self::dates::TimeZone;
pub use self::lines::{COLUMN_ROLES, ROW_ROLES};
pub use self::series::SetFromScratch;
use super::editor::Editor;
use super::fetching::{Alerting, Fetching};
use crate::parts::{Checks, Text, part};

#[component]
pub fn Settings() -> impl IntoView {
    let editor: Editor = expect_context();
    Checks::provide(editor.planned, editor.examples);
    let definition = editor.bound();
    let (records, events) = (part!(definition.records), part!(definition.events));
    view! {
        <div class="settings" role="region" aria-label="Settings">
            <Identity />
            <Fetching />
            <Section title="What each load makes">
                <makes::Types definition />
                <series::SeriesSection series=part!(definition.series) />
            </Section>
            <Section title="How the file is laid out">
                <layout::LayoutSettings definition />
            </Section>
            <Section title="Ids and names">
                <ids::Ids records events />
                <renaming::LeftBehind />
            </Section>
            <Section title="More properties">
                <more::MoreProperties properties=part!(records.properties) />
            </Section>
            <Section title="Calculated fields">
                <more::CalculatedFields fields=part!(events.calculated) />
            </Section>
            <Section title="Checks before a load">
                <checks::CheckList checks=part!(definition.checks) />
            </Section>
            <Section title="When files come"><Expected /></Section>
            <Alerting />
        </div>
    }
    .into_any()
}

#[component]
pub fn Section(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <details class="section" open>
            <summary><h2>{title}</h2></summary>
            <div class="group">{children()}</div>
        </details>
    }
    .into_any()
}

#[component]
pub fn Identity() -> impl IntoView {
    let editor: Editor = expect_context();
    let definition = editor.bound();
    let code = definition.map(|own| own.code.clone(), |own, code| own.set_code(code));
    // Whatever is typed makes a code, which the header shows.
    let code = code.as_text(Code::to_string, |text| {
        let allowed = engine::names::id_of(text.trim()).replace('.', "_");
        allowed.parse().unwrap_or_else(|_| Code::suggest(text))
    });
    view! {
        <div class="group pair">
            <Text label="Name" value=part!(definition.name) />
            <Show when=move || editor.saved.read().is_none()>
                <Text label="Code" value=code />
            </Show>
        </div>
    }
    .into_any()
}

#[component]
pub fn Expected() -> impl IntoView {
    let definition = expect_context::<Editor>().bound();
    view! {
        <Text
            label="A file is due by"
            value=part!(definition.expected)
            placeholder="Optional: every weekday at 06:30, or cron"
        />
    }
    .into_any()
}
