//! A file's own cells, of which only those on screen are asked for and drawn.

mod viewport;

use std::ops::Range;

use engine::address::{Letters, Place};
use engine::definition::Role;
use engine::extract::Tint;
use engine::preview::{Grid, GridCell};
use leptos::prelude::*;

use self::viewport::Viewport;
use super::{Alert, follow};

/// Each tint's class, and what the key calls it.
pub const TINTS: [(Tint, &str, &str); 7] = [
    (Tint::Heading, "heading", "Heading"),
    (Tint::Date, "date", "Date"),
    (Tint::Property, "property", "Property"),
    (Tint::Field, "event-field", "Event field"),
    (Tint::Value, "value", "Value"),
    (Tint::LeftOut, "left-out", "Left out"),
    (Tint::Unused, "unused", "Number not used"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Row,
    Column,
}

impl Line {
    pub fn title(self, place: Place) -> String {
        match self {
            Self::Row => format!("Row {}", place.row() + 1),
            Self::Column => format!("Column {}", Letters(place.column())),
        }
    }

    /// What fits beside a row's number or under a column's letter.
    fn short_name(self, role: Role) -> &'static str {
        match (self, role) {
            (Self::Row, Role::Unused) => "Headings",
            (Self::Row, Role::FieldName | Role::Field) => "Field",
            (_, Role::Property) => "Property",
            _ => role.title(),
        }
    }
}

/// Which sheet is on screen, and the cell to scroll to once that sheet's size is known.
#[derive(Clone, Copy)]
pub struct SheetView {
    sheet: RwSignal<usize>,
    goal: RwSignal<Option<Place>>,
    /// The cell that is marked.
    pub shown: RwSignal<Option<Place>>,
}

/// Is told of a click on a row's number or a column's letters.
pub type OnLine = Callback<(web_sys::MouseEvent, Line, Place, Option<Role>)>;

impl SheetView {
    pub fn new(sheet: usize, shown: RwSignal<Option<Place>>) -> Self {
        let view = Self {
            sheet: RwSignal::new(sheet),
            goal: RwSignal::new(None),
            shown,
        };
        Effect::new(move |_| shown.get().map(|own| view.go(own)));
        view
    }

    pub fn go(self, place: Place) {
        self.sheet.set(place.sheet().unwrap_or_default());
        self.goal.set(Some(place));
    }

    /// `ask` gives some rows and columns of a sheet. It is asked again when `changes` does.
    pub fn cells(
        self,
        changes: impl Fn() + 'static,
        ask: impl AsyncFn((usize, [Range<u32>; 2])) -> Result<Grid, String> + Copy + 'static,
        on_line: Option<OnLine>,
    ) -> AnyView {
        let size = RwSignal::new((0, 0));
        let viewport = Viewport::new(size.into());
        let range = Memo::new(move |_| (self.sheet.get(), [viewport.rows(), viewport.columns()]));
        let source = move || {
            changes();
            Some(range.get())
        };
        let answer = follow(source, async move |own| Some(ask(own).await)).last;
        let grid = Memo::new(move |_| answer.get()?.ok());
        Effect::new(move |_| {
            let grid = grid.get().filter(|own| own.sheet == self.sheet.get())?;
            size.set((grid.width, grid.height));
            let place = self.goal.get()?;
            self.goal.set(None);
            request_animation_frame(move || {
                (!size.is_disposed())
                    .then(|| untrack(|| viewport.show(place.row(), place.column())));
            });
            Some(())
        });
        view! {
            <Alert message=Signal::derive(move || answer.get()?.err()) />
            <div
                class="sheet-frame"
                tabindex="0"
                role="group"
                aria-label="Cells"
                node_ref=viewport.frame
                on:scroll=move |_| viewport.measure()
            >
                <div style=move || viewport.extent()>
                    <div class="sheet-window" style=move || viewport.window()>
                        {move || grid.get().map(|grid| table(grid, self.shown.get(), on_line))}
                    </div>
                </div>
            </div>
        }
        .into_any()
    }

    /// `read` are the sheets that a layout reads.
    pub fn tabs(self, names: Signal<Vec<String>>, read: Signal<Vec<usize>>) -> AnyView {
        let tab = move |(index, name): (usize, String)| {
            let is_read = move || read.read().contains(&index);
            view! {
                <button
                    class:read=is_read
                    title=move || is_read().then_some("The layout reads this sheet")
                    aria-pressed=move || (self.sheet.get() == index).to_string()
                    on:click=move |_| self.go(Place::new(index, 0, 0))
                >
                    {name}
                </button>
            }
        };
        view! {
            <div class="sheet-tabs" role="group" aria-label="Sheets">
                {move || names.get().into_iter().enumerate().map(tab).collect_view()}
            </div>
        }
        .into_any()
    }
}

fn table(grid: Grid, shown: Option<Place>, on_line: Option<OnLine>) -> AnyView {
    let left = grid.columns.first().map_or(0, |own| own.0);
    let top = grid.rows.first().map_or(0, |own| own.0);
    let titles = &grid.titles;
    let handle = move |line: Line, place: Place, role: Option<Role>| {
        let press = move |event| _ = on_line.map(|own| own.run((event, line, place, role)));
        let text = match line {
            Line::Row => (place.row() + 1).to_string(),
            Line::Column => Letters(place.column()).to_string(),
        };
        let title = match line {
            Line::Row => titles[0].get((place.row() - top) as usize),
            Line::Column => titles[1].get((place.column() - left) as usize),
        };
        let about = role
            .map(|role| line.short_name(role).to_owned())
            .or(title.cloned());
        let label = format!(
            "{} {}",
            line.title(place),
            about.as_deref().unwrap_or_default()
        );
        view! {
            <th>
                <button
                    aria-label=label
                    aria-haspopup="dialog"
                    disabled=on_line.is_none()
                    on:click=press
                >
                    <span>{text}</span>
                    " "
                    <small title=about.clone()>{about.clone()}</small>
                </button>
            </th>
        }
    };
    let letter = |(at, role): (u32, _)| handle(Line::Column, Place::new(grid.sheet, top, at), role);
    let row = |(row, role, cells): (u32, _, Vec<GridCell>)| {
        let is_shown = |column| shown == Some(Place::new(grid.sheet, row, column));
        let one = |(at, column): (usize, u32)| cell(&cells[at], &cells[at + 1..], is_shown(column));
        view! {
            <tr>
                {handle(Line::Row, Place::new(grid.sheet, row, left), role)}
                {(0..cells.len()).zip(left..).map(one).collect_view()}
            </tr>
        }
    };
    view! {
        <table>
            <thead><tr><th></th>{grid.columns.into_iter().map(letter).collect_view()}</tr></thead>
            <tbody>{grid.rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// A text runs on over the empty cells after it, as in Excel.
fn cell(cell: &GridCell, after: &[GridCell], is_shown: bool) -> impl IntoView + use<> {
    let tint = TINTS.iter().find(|own| own.0 == cell.tint);
    let room = 1 + after.iter().take_while(|own| own.text.is_empty()).count();
    let runs_on = !cell.is_number && !cell.text.is_empty() && room > 1;
    let title = match tint {
        Some((_, _, name)) => format!("{name}: {}", cell.text),
        None => cell.text.clone(),
    };
    view! {
        <td class=tint.map_or("", |own| own.1) aria-current=is_shown.then_some("true") title=title>
            <span class:number=cell.is_number style=runs_on.then(|| format!("--room: {room}"))>
                {cell.text.clone()}
            </span>
        </td>
    }
}
