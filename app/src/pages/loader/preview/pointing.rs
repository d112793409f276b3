//! The menu of a column's letter or a row's number.

use engine::address::Place;
use engine::definition::Role;
use engine::preview::{Edit, Pointed};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::pages::loader::editor::Editor;
use crate::pages::loader::settings::{COLUMN_ROLES, ROW_ROLES};
use crate::parts::Dialog;
use crate::parts::Line;

/// A change, and its text in the menu.
type Choice = (Pointed, &'static str);

#[derive(Clone, Copy)]
pub struct Pointing {
    line: Line,
    /// A cell of the line that is on screen, which says which table is meant.
    place: Place,
    role: Option<Role>,
    corner: (f64, f64),
}

impl Pointing {
    pub fn at(click: &web_sys::MouseEvent, line: Line, place: Place, role: Option<Role>) -> Self {
        let target = click
            .target()
            .and_then(|own| own.dyn_into::<web_sys::Element>().ok());
        let frame =
            target.and_then(|own| Some(own.closest("th").ok()??.get_bounding_client_rect()));
        let corner = frame.map(|own| match line {
            Line::Row => (own.right(), own.top()),
            Line::Column => (own.left(), own.bottom()),
        });
        Self {
            line,
            place,
            role,
            corner: corner.unwrap_or_default(),
        }
    }

    /// What the line can be, and what else can be done at it.
    fn choices(self) -> (Vec<Choice>, [Choice; 2]) {
        if self.line == Line::Column {
            let roles = COLUMN_ROLES.map(|role| (Pointed::ColumnRole(role), role.title()));
            let others = [
                (Pointed::EndBeforeColumn, "End the table before this column"),
                (Pointed::TableAtColumn, "Start another table at this column"),
            ];
            return (roles.into(), others);
        }
        let roles = ROW_ROLES
            .iter()
            .map(|role| (Pointed::RowRole(Some(*role)), role.row_title()));
        let others = [
            (Pointed::EndAboveRow, "End the table above this row"),
            (Pointed::TableAtRow, "Start another table at this row"),
        ];
        (
            roles
                .chain([(Pointed::RowRole(None), "No heading row")])
                .collect(),
            others,
        )
    }
}

#[component]
pub fn RoleMenu(pointing: Pointing, #[prop(into)] on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let place = pointing.place;
    let current = match pointing.line {
        Line::Row => Pointed::RowRole(pointing.role),
        Line::Column => Pointed::ColumnRole(pointing.role.unwrap_or_default()),
    };
    let button = move |(change, text): Choice| {
        let choose = move |_| {
            editor.reshape(Edit::At {
                sheet: place.sheet().unwrap_or_default(),
                row: place.row(),
                column: place.column(),
                change,
            });
            on_close.run(());
        };
        let is_current = change == current;
        view! {
            <button aria-current=is_current.then_some("true") autofocus=is_current on:click=choose>
                {text}
            </button>
        }
    };
    let (roles, others) = pointing.choices();
    view! {
        <Dialog title=format!("{} is", pointing.line.title(place)) at=pointing.corner on_close>
            <div class="roles">{roles.into_iter().map(button).collect_view()}</div>
            {others.map(button)}
        </Dialog>
    }
    .into_any()
}
