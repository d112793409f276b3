//! What a load asks about, and the user's own rules.

use engine::definition::{CheckSettings, Rule};
use leptos::prelude::*;

use crate::pages::loader::editor::Editor;
use crate::parts::{Bound, Check, Icon, Pick, RemoveButton, Text, optional_number, part};

#[component]
pub fn CheckList(checks: Bound<CheckSettings>) -> impl IntoView {
    let (editor, rules): (Editor, _) = (expect_context(), part!(checks.rules));
    let names = Signal::derive(move || {
        let sample = editor.sample.read();
        let read = sample
            .iter()
            .flat_map(|own| own.vocabulary.fields.iter().cloned());
        let calculated = editor
            .definition
            .get()
            .events
            .calculated
            .into_iter()
            .map(|own| own.field);
        read.chain(calculated).collect()
    });
    let row = move |at: usize, rule: Bound<Rule>| {
        view! {
            <div class="card group">
                <div class="item">
                    <Pick label="Rule for" value=part!(rule.field) names none="The value field" />
                    <RemoveButton what="the rule" on_press=move || rules.remove(at) />
                </div>
                <div class="pair">
                    <Text label="At least" value=optional_number(part!(rule.at_least)) />
                    <Text label="At most" value=optional_number(part!(rule.at_most)) />
                    <Text
                        label="Largest change, %"
                        value=optional_number(part!(rule.largest_change))
                    />
                </div>
                <Check label="Every event must have it" value=part!(rule.required) />
            </div>
        }
    };
    view! {
        <Text
            label="A restatement is large above, in %"
            value=optional_number(part!(checks.restatement))
            placeholder="Never"
        />
        <div>
            <Check label="A jump by a factor of 100 or 1,000" value=part!(checks.jumps) />
            <Check label="A series that stops" value=part!(checks.stops) />
            <Check label="A file older than the last one" value=part!(checks.older) />
            <Check label="Any check holds an unattended load" value=part!(checks.hold) />
            <Check label="A second person must approve each load" value=part!(checks.approval) />
        </div>
        <p class="hint">
            "A changed unit, a whole series restated by such a factor, an older file that revises \
             values, and a broken rule always need someone to confirm them."
        </p>
        {rules.each(row)}
        <button class="link" on:click=move |_| rules.add()>
            {Icon::Plus.view()} "Add a rule"
        </button>
    }
    .into_any()
}
