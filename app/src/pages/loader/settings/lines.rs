//! What each heading row and each column of a table is.

use engine::definition::{Column, Heading, Role};
use engine::preview::Edit;
use leptos::prelude::*;

use super::dates::Format;
use crate::pages::loader::editor::Editor;
use crate::parts::{Bound, Check, Folded, Icon, Pick, RemoveButton, Text, choice, part};

pub const COLUMN_ROLES: [Role; 12] = [
    Role::Value,
    Role::Property,
    Role::Field,
    Role::FieldName,
    Role::Date,
    Role::Year,
    Role::Quarter,
    Role::Month,
    Role::Week,
    Role::Day,
    Role::Time,
    Role::Unused,
];

/// A heading row holds no values.
pub const ROW_ROLES: &[Role] = COLUMN_ROLES.split_at(1).1;

#[component]
pub fn HeadingRows(at: usize, headings: Bound<Vec<Heading>>) -> impl IntoView {
    let editor: Editor = expect_context();
    let line = move |index: usize, heading: Bound<Heading>| {
        let (row, role) = (part!(heading.row), part!(heading.role));
        // Rows on the way to the one that is meant, such as 1 before 12, would lose the columns.
        let move_to = move |row: u32| match editor.desk.file() {
            Some(_) => editor.reshape(Edit::HeadingRow {
                region: at,
                heading: index,
                row: row - 1,
            }),
            None => heading.update(|own| own.row = row),
        };
        let roles = ROW_ROLES.iter().map(|role| (*role, role.row_title()));
        view! {
            <div class="line">
                <label class="row-number">
                    "Row"
                    <input
                        type="number"
                        min="1"
                        aria-label="Heading row"
                        value=untrack(|| row.get())
                        prop:value=move || row.get()
                        on:change:target=move |event| {
                            let typed = event.target().value().parse().ok();
                            typed.filter(|row| *row > 0).map(move_to);
                        }
                    />
                </label>
                {choice(move || format!("What row {} is", row.get()), role, roles)}
                <Detail role name=part!(heading.name) format=part!(heading.format) usual="Name" />
                <RemoveButton what="the heading row" on_press=move || headings.remove(index) />
            </div>
        }
    };
    let add = move |_| {
        headings.update(|rows| {
            let row = rows.last().map_or(1, |own| own.row.saturating_add(1));
            rows.push(Heading {
                row,
                ..Heading::default()
            });
        });
    };
    let fill = |_, heading: Bound<Heading>| {
        let label = heading.watch(|own| {
            format!(
                "Row {}: a text also heads the empty cells after it",
                own.row
            )
        });
        move || view! { <Check label=label.get() value=part!(heading.fill) /> }
    };
    view! {
        <fieldset class="lines">
            <legend>"Heading rows"</legend>
            {headings.each(line)}
            <button class="link" on:click=add>{Icon::Plus.view()} "Add a heading row"</button>
            <Folded title="More about the rows">{headings.each(fill)}</Folded>
        </fieldset>
    }
    .into_any()
}

#[component]
pub fn Columns(columns: Bound<Vec<Column>>, headings: Memo<Vec<String>>) -> impl IntoView {
    let line = move |index: usize, column: Bound<Column>| {
        let (role, title) = (part!(column.role), column.watch(title));
        let roles = COLUMN_ROLES.map(|role| (role, role.title()));
        let usual = column.watch(|own| own.meaning().name.to_owned());
        view! {
            <div class="line">
                <ColumnHeading label="Column" column headings />
                {choice(move || format!("What {} is", title.get()), role, roles)}
                <Detail role name=part!(column.name) format=part!(column.format) usual />
                <RemoveButton what="the column" on_press=move || columns.remove(index) />
            </div>
        }
    };
    let options = |_, column: Bound<Column>| {
        let (role, title) = (part!(column.role), column.watch(title));
        view! {
            <Show when=move || !matches!(role.get(), Role::Value | Role::Unused)>
                <h4>{title}</h4>
                <Check
                    label="A text also stands for the empty cells below it"
                    value=part!(column.fill)
                />
            </Show>
            <Show when=move || role.get() == Role::Property>
                <div class="pair">
                    <Text label="Split labels at" value=part!(column.split) />
                    <Text label="Property for indent parents" value=part!(column.parent_property) />
                </div>
            </Show>
        }
    };
    view! {
        <fieldset class="lines">
            <legend>"Columns"</legend>
            {columns.each(line)}
            <button class="link" on:click=move |_| columns.add()>
                {Icon::Plus.view()} "Add a column"
            </button>
            <Folded title="More about the columns">{columns.each(options)}</Folded>
        </fieldset>
    }
    .into_any()
}

fn title(column: &Column) -> String {
    match (column.heading.as_str(), column.column) {
        ("", Some(letters)) => format!("Column {letters}"),
        (heading, _) => heading.to_owned(),
    }
}

/// Chooses a column by its heading. One with no heading is shown by its letters.
#[component]
pub fn ColumnHeading(
    #[prop(into)] label: TextProp,
    column: Bound<Column>,
    headings: Memo<Vec<String>>,
) -> impl IntoView {
    let value = column.map(title, |own, heading| {
        (own.heading, own.column, own.holds) = (heading, None, Vec::new());
    });
    view! { <Pick label value names=headings /> }.into_any()
}

/// The name of a property or field, or the format of a date.
#[component]
fn Detail(
    role: Bound<Role>,
    name: Bound<String>,
    format: Bound<String>,
    #[prop(into)] usual: TextProp,
) -> impl IntoView {
    let kind = role.watch(|role| (role.is_named(), *role == Role::Date));
    move || match kind.get() {
        (true, _) => {
            view! { <Text label="Saved as" value=name placeholder=usual.clone() /> }.into_any()
        }
        (_, true) => view! { <Format format /> }.into_any(),
        _ => view! { <span></span> }.into_any(),
    }
}
