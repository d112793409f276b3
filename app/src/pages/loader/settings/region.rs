//! The settings of one table of values.

use engine::definition::{OtherColumns, Region};
use engine::preview::Edit;
use leptos::prelude::*;

use super::dates::DateSettings;
use super::lines::{Columns, HeadingRows};
use crate::pages::loader::editor::Editor;
use crate::parts::{Bound, Check, Folded, Pick, RemoveButton, Text, choice, part};

#[component]
pub fn RegionSettings(
    at: usize,
    region: Bound<Region>,
    regions: Bound<Vec<Region>>,
) -> impl IntoView {
    let editor: Editor = expect_context();
    let names = Signal::derive(move || editor.desk.sheets());
    let typed = part!(region.sheet);
    let sheet = Bound::new(
        move || typed.get(),
        move |name| match editor.desk.file() {
            Some(_) => editor.reshape(Edit::Sheet { region: at, name }),
            None => typed.set(name),
        },
    );
    let headings = Memo::new(move |_| {
        editor.previewed(|own| own.headings.get(at).cloned().unwrap_or_default())
    });
    let is_one_of_many = regions.watch(|own| own.len() > 1);
    let remove = move || {
        editor.remember();
        regions.remove(at);
    };
    view! {
        <div class="region group" class:one-of-many=is_one_of_many>
            <Show when=move || is_one_of_many.get()>
                <header>
                    <h3>{format!("Table {}", at + 1)}</h3>
                    <RemoveButton what=format!("table {}", at + 1) on_press=remove />
                </header>
            </Show>
            <Pick label="Values sheet" value=sheet names />
            <HeadingRows at headings=part!(region.headings) />
            <DateSettings region headings />
            <Columns columns=part!(region.columns) headings />
            {choice(
                "Every other column with a heading",
                part!(region.other_columns),
                [(OtherColumns::Values, "Holds values"), (OtherColumns::Unused, "Is not used")],
            )}
            <Folded title="More about this table">
                <TableOptions region />
            </Folded>
        </div>
    }
    .into_any()
}

#[component]
fn TableOptions(region: Bound<Region>) -> impl IntoView {
    let editor: Editor = expect_context();
    let (every_sheet, excepted) = (part!(region.every_sheet), part!(region.except_sheets));
    let sheets = Memo::new(move |_| {
        let known = editor.desk.sheets().into_iter().chain(excepted.get());
        let mut sheets: Vec<_> = known.filter(|own| *own != region.get().sheet).collect();
        sheets.sort();
        sheets.dedup();
        if every_sheet.get() {
            sheets
        } else {
            Vec::new()
        }
    });
    let exception = move |name: String| {
        let (wanted, sheet) = (name.clone(), name.clone());
        let value = excepted.map(
            move |names| names.contains(&wanted),
            move |names, is_excepted| {
                names.retain(|own| *own != sheet);
                names.extend(is_excepted.then(|| sheet.clone()));
            },
        );
        view! { <Check label=format!("Except {name}") value /> }
    };
    view! {
        <Check label="Read it from every sheet that has its headings" value=every_sheet />
        <div class="indented">
            <For each=move || sheets.get() key=String::clone children=exception />
        </div>
        <Check
            label="Names and values above it are dataset information"
            value=part!(region.information_above)
        />
        <Check
            label="A column of texts after values holds their flags"
            value=part!(region.flag_columns)
        />
        <Text label="Property for the sheet's name" value=part!(region.sheet_property) />
        <Text label="Property for the title above it" value=part!(region.title_property) />
        <Text label="Property for section rows" value=part!(region.section_property) />
        <Text label="Ends above the row with the text" value=part!(region.ends_above) />
        <Text label="Ends before the column headed" value=part!(region.ends_before) />
    }
    .into_any()
}
