//! How the texts in cells are read.

use engine::dates::MONTH_NAMES;
use engine::definition::Layout;
use engine::numbers::Decimal;
use leptos::prelude::*;

use crate::parts::{Bound, Check, Folded, Text, choice, listed, part};

#[component]
pub fn Marks(layout: Bound<Layout>) -> impl IntoView {
    let decimals = [
        (None, "From the file"),
        (Some(Decimal::Point), "Point: 1,234.5"),
        (Some(Decimal::Comma), "Comma: 1.234,5"),
    ];
    let months = (1..)
        .map(Some)
        .zip(MONTH_NAMES.iter().map(|name| &name[..]));
    let months = [(None, "Not said")].into_iter().chain(months);
    view! {
        <Text
            label="Texts that mean empty"
            value=listed(part!(layout.empty))
            placeholder="n/a, -"
        />
        <Folded title="More about numbers and labels">
            <Text label="Texts that mean zero" value=listed(part!(layout.zero)) />
            <Text
                label="Flags beside a number"
                value=listed(part!(layout.flags))
                placeholder="p, *"
            />
            <div class="pair">
                {choice("Decimal mark", part!(layout.decimal), decimals)}
                {choice("Financial years start in", part!(layout.year_starts), months)}
            </div>
            <Check label="Take footnote marks off labels" value=part!(layout.strip_marks) />
        </Folded>
    }
    .into_any()
}
