//! Which rows and columns of a sheet are on screen. It scrolls by whole cells, as Excel does.

use std::ops::Range;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// In pixels, as in the stylesheet.
const ROW_HEIGHT: u32 = 24;
const COLUMN_WIDTH: u32 = 96;
/// The room that the column letters and the row numbers take.
const LETTERS_HEIGHT: u32 = 40;
const NUMBERS_WIDTH: u32 = 92;
/// Browsers make no element much taller than this.
const TALLEST: u32 = 15_000_000;

#[derive(Clone, Copy)]
pub struct Viewport {
    pub frame: NodeRef<html::Div>,
    /// The frame's width and height, and how far it is scrolled, in pixels.
    size: RwSignal<(u32, u32)>,
    scrolled: RwSignal<(u32, u32)>,
    /// The columns and rows of the sheet.
    cells: Signal<(u32, u32)>,
}

fn pixels(number: i32) -> u32 {
    number.try_into().unwrap_or_default()
}

impl Viewport {
    pub fn new(cells: Signal<(u32, u32)>) -> Self {
        let viewport = Self {
            frame: NodeRef::new(),
            size: RwSignal::default(),
            scrolled: RwSignal::default(),
            cells,
        };
        Effect::new(move |_| {
            let measure = Closure::<dyn Fn()>::new(move || viewport.measure()).into_js_value();
            ResizeObserver::new(measure.unchecked_ref())
                .ok()?
                .observe(&*viewport.frame.get()?);
            Some(())
        });
        viewport
    }

    pub fn measure(self) {
        if let Some(frame) = self.frame.try_get_untracked().flatten() {
            self.size
                .set((pixels(frame.client_width()), pixels(frame.client_height())));
            self.scrolled
                .set((pixels(frame.scroll_left()), pixels(frame.scroll_top())));
        }
    }

    /// How many rows one row's height of scrolling moves. More than one on the tallest sheets.
    fn stride(self) -> u32 {
        self.cells.get().1.div_ceil(TALLEST / ROW_HEIGHT).max(1)
    }

    pub fn columns(self) -> Range<u32> {
        let first = self.scrolled.get().0 / COLUMN_WIDTH;
        first..first + self.size.get().0.div_ceil(COLUMN_WIDTH)
    }

    pub fn rows(self) -> Range<u32> {
        let first = self.scrolled.get().1 / ROW_HEIGHT * self.stride();
        first..first + self.size.get().1.div_ceil(ROW_HEIGHT)
    }

    /// The style of what is scrolled. A cell more than the sheet lets its last one show whole.
    pub fn extent(self) -> String {
        let (columns, rows) = self.cells.get();
        let width = NUMBERS_WIDTH + (columns + 1) * COLUMN_WIDTH;
        let height = LETTERS_HEIGHT + (rows / self.stride() + self.stride() + 1) * ROW_HEIGHT;
        format!("width: {width}px; height: {height}px")
    }

    /// The style of the window that stays in view.
    pub fn window(self) -> String {
        let (width, height) = self.size.get();
        format!("width: {width}px; height: {height}px")
    }

    /// Scrolls a cell into view, with a little of what is before it.
    pub fn show(self, row: u32, column: u32) {
        let Some(frame) = self.frame.get() else {
            return;
        };
        let is_near = NUMBERS_WIDTH + (column + 1) * COLUMN_WIDTH <= pixels(frame.client_width());
        let left = if is_near {
            0
        } else {
            column.saturating_sub(1) * COLUMN_WIDTH
        };
        let top = row.saturating_sub(3) / self.stride() * ROW_HEIGHT;
        frame.scroll_to_with_x_and_y(left.into(), top.into());
        self.measure();
    }
}
