//! The runs of all loaders that fetch their own files, as they go.

use std::time::Duration;

use engine::access::Role;
use engine::definition::Code;
use engine::fetch::{Run, RunState};
use engine::paging::Page;
use engine::wording::count;
use leptos::prelude::*;

use crate::calls;
use crate::me::may;
use crate::parts::{
    Address, Day, FormDialog, Search, Time, Title, awaited, follow, list_query, list_table,
    loader_filter, opener, task, ticking,
};
use crate::paths::{held_path, load_path, loader_path};

const REFRESH: Duration = Duration::from_secs(1);

#[component]
pub fn Runs() -> impl IntoView {
    let (query, ticks) = (list_query(), ticking(REFRESH));
    let first = Resource::new(move || query.get(), calls::runs::list);
    let source = move || {
        ticks.track();
        Some(query.get())
    };
    let latest = follow(source, async |query| {
        Some((query.clone(), calls::runs::list(query).await.ok()?))
    })
    .last;
    let run = move || {
        let code = query.get().loader.filter(|_| may(Role::Uploader))?;
        Some(opener("", "Run", move |on_close| {
            run_dialog(code.clone(), None, on_close)
        }))
    };
    let body = move |first: (Page<Run>, u64)| {
        let shown = Memo::new(move |before: Option<&(Page<Run>, u64)>| {
            let latest = latest.get().filter(|own| own.0 == query.get());
            latest.map_or_else(|| before.unwrap_or(&first).clone(), |own| own.1)
        });
        let open = Memo::new(move |_| shown.read().1);
        view! {
            {progress(open, move || query.get().loader)}
            {move || list(shown.get().0, query.get_untracked().search.trim())}
        }
    };
    view! {
        <Title text="Runs" />
        <header class="page-head">
            <div class="identity">
                <h1>"Runs"</h1>
                {loader_filter()}
            </div>
            <Search label="Search runs" />
            {run}
        </header>
        <div class="page">{awaited(first, body)}</div>
    }
    .into_any()
}

/// How far the runs have come that have been open since none was.
fn progress(
    open: Memo<u64>,
    loader: impl Fn() -> Option<Code> + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let most = Memo::new(move |before: Option<&u64>| match open.get() {
        0 => 0,
        open => open.max(before.copied().unwrap_or_default()),
    });
    let cancel = ServerAction::<calls::runs::Cancel>::new();
    let button = move || {
        let code = loader().filter(|_| may(Role::Uploader))?;
        let press = move |_| _ = cancel.dispatch(calls::runs::Cancel { code: code.clone() });
        Some(view! { <button on:click=press>"Cancel those that wait"</button> })
    };
    view! {
        <div class="banner runs-open" hidden=move || open.get() == 0>
            <progress
                aria-label="Runs"
                max=move || most.get().max(1)
                value=move || most.get() - open.get()
            />
            <p>
                {move || {
                    format!("{} to go", count(open.get().try_into().unwrap_or_default(), "run"))
                }}
            </p>
            {button}
        </div>
    }
}

fn outcome(run: &Run) -> AnyView {
    let link = match (run.load, run.report.as_ref().and_then(|own| own.held)) {
        (Some(load), _) if run.state == RunState::Unchanged => {
            Some((load_path(load), format!("The same as load {load}")))
        }
        (Some(load), _) => Some((load_path(load), format!("Load {load}"))),
        (_, held) => held.map(|own| (held_path(own), "Review".to_owned())),
    };
    let counts = run
        .report
        .as_ref()
        .filter(|own| own.load.is_some())
        .map(|own| match own.has_series() {
            true => format!("saved {} {}", own.summary(), own.changes.summary()),
            false => format!("saved {}", own.summary()),
        });
    let retry = (run.state == RunState::Queued && run.attempts > 0).then_some(run.due_at);
    view! {
        <p>
            {link
                .map(|(href, text)| {
                    view! {
                        <a href=href>{text}</a>
                        " "
                    }
                })} {counts} {run.error.clone()}
            {retry
                .map(|at| {
                    view! {
                        " The next try is at "
                        <Time at />
                        "."
                    }
                })}
        </p>
        <code class="quiet">{run.address.clone()}</code>
    }
    .into_any()
}

fn list(page: Page<Run>, search: &str) -> AnyView {
    if page.total == 0 {
        let text = match search {
            "" => {
                "Nothing has run yet. A loader fetches its own file once it has a URL.".to_owned()
            }
            search => format!("No run matches “{search}”."),
        };
        return view! { <p class="empty">{text}</p> }.into_any();
    }
    let row = |run: Run| {
        let class = match run.state {
            RunState::Loaded => "badge new",
            RunState::Held | RunState::Failed => "badge warning",
            _ => "badge",
        };
        let took = run
            .ended_at
            .zip(run.started_at)
            .map(|own| format!("{:.1} s", (own.0 - own.1).as_seconds_f64()));
        let tries = (run.attempts > 1).then(|| format!(" try {}", run.attempts));
        view! {
            <tr>
                <td class="number">{run.number}</td>
                <td>
                    <a href=loader_path(&run.loader_code)>{run.loader_code.clone()}</a>
                </td>
                <td>{run.date.to_string()}</td>
                <td>
                    <span class=class>{run.state.name()}</span>
                    <span class="quiet">{tries}</span>
                </td>
                <td>{run.started_at.map(|at| view! { <Time at /> })}</td>
                <td class="number">{took}</td>
                <td>{run.author.clone()}</td>
                <td class="wide run-outcome">{outcome(&run)}</td>
            </tr>
        }
    };
    let headings = view! {
        <th class="number">"Run"</th>
        <th>"Loader"</th>
        <th>"For"</th>
        <th>"State"</th>
        <th>"Started"</th>
        <th class="number">"Took"</th>
        <th>"Who"</th>
        <th>"Outcome and address"</th>
    };
    list_table("Runs", headings, page, row)
}

pub fn runs_path(code: &Code) -> String {
    Address::of("/runs", [("loader", code.as_str())])
}

/// Queues runs, and leads to their list.
pub fn run_dialog(code: Code, date: Option<chrono::NaiveDate>, on_close: Callback<()>) -> AnyView {
    let (address, date, until) = (Address::here(), RwSignal::new(date), RwSignal::new(None));
    let title = format!("Run {code}");
    let submit = task(async move || {
        calls::runs::queue(code.clone(), date.get(), until.get()).await?;
        address.go(runs_path(&code));
        Ok(())
    });
    let button = move || match (date.get(), until.get()) {
        (None, None) => "Run now",
        (_, None) => "Run for that date",
        _ => "Backfill those dates",
    };
    view! {
        <FormDialog title button submit on_close>
            <div class="pair">
                <Day label="Date to load" value=date />
                <Day label="And each date up to" value=until />
            </div>
            <p class="hint">
                "With no date it loads today's file. A run uses the loader's last saved version."
            </p>
        </FormDialog>
    }
    .into_any()
}
