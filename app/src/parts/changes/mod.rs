//! What a file, a load or an undo changes: filtered, charted, downloaded, and traced to its cells.

mod removing;
mod rows;

use std::time::Duration;

use engine::address::Place;
use engine::changes::{ChangesPage, Filter, Kind, Subject};
use engine::history::Chosen;
use engine::preview::PAGE_ROWS;
use engine::wording::grouped;
use leptos::prelude::*;

pub use self::rows::kept_cell;
use super::{Alert, Bound, Followed, Pager, submission, task};
use crate::calls::{self, Failure};

const PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy)]
struct State {
    subject: Signal<Option<Subject>>,
    filter: RwSignal<Filter>,
    page: RwSignal<usize>,
    found: Followed<Result<ChangesPage, Failure>>,
    chosen: RwSignal<Vec<Chosen>>,
    /// Shows a cell of a file that is not loaded yet.
    own_cell: Option<Callback<Place, AnyView>>,
    on_removed: Option<Callback<()>>,
}

impl State {
    fn shown(self) -> Option<ChangesPage> {
        self.found.last.get()?.ok()
    }

    /// The filter, with the kind that is on screen.
    fn shown_filter(self) -> Filter {
        Filter {
            kind: self.shown().and_then(|own| own.kind),
            ..self.filter.get()
        }
    }

    fn total(self) -> usize {
        let count = |own: ChangesPage| {
            own.counts
                .into_iter()
                .find(|count| Some(count.0) == own.kind)
        };
        self.shown().and_then(count).map_or(0, |own| own.1)
    }

    fn narrow(self, change: impl FnOnce(&mut Filter)) {
        self.filter.update(change);
        self.page.set(0);
        self.chosen.set(Vec::new());
    }
}

#[component]
pub fn Changes(
    #[prop(into)] subject: Signal<Option<Subject>>,
    #[prop(optional, into)] own_cell: Option<Callback<Place, AnyView>>,
    /// With this, absent events and records can be removed.
    #[prop(optional_no_strip)]
    on_removed: Option<Callback<()>>,
) -> impl IntoView {
    let state = State {
        subject,
        filter: RwSignal::default(),
        page: RwSignal::new(0),
        found: Followed::default(),
        chosen: RwSignal::default(),
        own_cell,
        on_removed,
    };
    let source = move || Some((subject.get()?, state.filter.get(), state.page.get()));
    state
        .found
        .follow(PAUSE, source, async |(subject, filter, page)| {
            Some(calls::history::changes(subject, filter, page).await)
        });
    let (is_busy, failure, download) = submission(
        task(async move || download(state).await),
        Callback::new(|()| ()),
    );
    let message = Signal::derive(move || {
        failure
            .get()
            .or_else(|| Some(state.found.last.get()?.err()?.to_string()))
    });
    let body = move || match state.found.last.get() {
        None => view! { <p class="empty waiting">"Comparing…"</p> }.into_any(),
        Some(Ok(page)) => untrack(|| rows::table(state, page)),
        Some(Err(_)) => ().into_any(),
    };
    let total = Signal::derive(move || state.total());
    view! {
        <div class="tab-page changes" aria-busy=move || state.found.is_stale.get().to_string()>
            <div class="tools" role="group" aria-label="Kinds of change">
                {move || kinds(state)}
            </div>
            <div class="tools">
                <input
                    type="search"
                    aria-label="Filter the changes"
                    placeholder="Filter by record, date or field"
                    on:input:target=move |event| {
                        state.narrow(|own| own.search = event.target().value());
                    }
                />
                <form on:submit=download>
                    <button class="plain" disabled=is_busy>"Download as CSV"</button>
                </form>
                {removing::buttons(state)}
                <Pager page=Bound::of(state.page) total size=PAGE_ROWS />
            </div>
            <Alert message />
            {body}
        </div>
    }
    .into_any()
}

fn kinds(state: State) -> Option<impl IntoView> {
    let page = state.shown()?;
    let button = move |(kind, count): (Kind, usize)| {
        view! {
            <button
                class="plain"
                aria-pressed=(page.kind == Some(kind)).to_string()
                on:click=move |_| state.narrow(|own| own.kind = Some(kind))
            >
                {Kind::ALL[kind as usize].2} " " <strong>{grouped(count)}</strong>
            </button>
        }
    };
    Some(page.counts.into_iter().map(button).collect_view())
}

/// Saves the kind that was picked, or else all that changes.
async fn download(state: State) -> Result<(), Failure> {
    let subject = state.subject.get().ok_or(Failure::Unreachable)?;
    let csv = calls::history::changes_csv(subject, state.filter.get()).await?;
    super::save_csv("changes.csv", &csv)
}
