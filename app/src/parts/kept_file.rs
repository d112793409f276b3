use engine::address::Place;
use engine::changes::Subject;
use leptos::prelude::*;

use super::{Address, SheetView};
use crate::calls;

/// A link to a cell of the file that this page has on its tab File.
pub fn file_cell(place: Place) -> AnyView {
    let href = Address::here().with(&[("tab", "file"), ("cell", &place.0.to_string())]);
    let link = || view! { <a class="cell-link" href=href data-noscroll="">{place.to_string()}</a> };
    (place != Place::NONE).then(link).into_any()
}

/// A file that the server has, at the cell that the address names.
#[component]
pub fn KeptFile(of: Subject) -> impl IntoView {
    let cell = untrack(|| Address::here().get("cell"))
        .parse()
        .ok()
        .map(Place);
    let sheet = SheetView::new(
        cell.and_then(Place::sheet).unwrap_or(0),
        RwSignal::new(cell),
    );
    let (of, names) = (StoredValue::new(of), RwSignal::new(Vec::new()));
    let ask = async move |(sheet, cells)| {
        let found = calls::history::kept_sheet(of.get_value(), sheet, cells).await;
        let (grid, all) = found.map_err(|own| own.to_string())?;
        if *names.read() != all {
            names.set(all);
        }
        Ok(grid)
    };
    view! {
        <div class="tab-page sheet">
            {sheet.cells(|| (), ask, None)}
            {sheet.tabs(names.into(), Signal::default())}
        </div>
    }
    .into_any()
}
