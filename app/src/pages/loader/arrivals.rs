//! Whether a loader's file is late, and what has come by SFTP.

use std::time::Duration;

use engine::definition::Code;
use engine::tables::{Delivery, DeliveryState, Expectation};
use engine::wording::grouped;
use leptos::prelude::*;

use crate::calls;
use crate::parts::{Icon, Time, failed_run, follow, load_link, ticking};

/// Files come while the page is open.
const REFRESH: Duration = Duration::from_secs(5);

/// Tells `loads` when a file has come, so that the lists beside it follow.
#[component]
pub fn Arrivals(loader: Code, loads: RwSignal<u32>, saves: Trigger) -> impl IntoView {
    let code = loader.to_string();
    let ticks = ticking(REFRESH);
    let source = move || {
        ticks.track();
        saves.track();
        loads.track();
        Some(loader.clone())
    };
    let fetched = follow(source, async |code| {
        calls::tables::arrivals(code).await.ok()
    })
    .last;
    let expectation = Memo::new(move |_| fetched.get().map(|own| own.0).unwrap_or_default());
    let deliveries = Memo::new(move |before: Option<&Option<Vec<Delivery>>>| {
        fetched.get().map(|own| own.1).or(before.cloned().flatten())
    });
    // The first answer counts too, since a file may have been loaded after the page was made.
    Effect::new(move |_| {
        if deliveries.get().is_some_and(|own| !own.is_empty()) {
            *loads.write() += 1;
        }
    });
    view! {
        {move || Some(failed_run(&code, expectation.get().failure?))}
        {move || due(expectation.get())}
        {move || deliveries.get().filter(|own| !own.is_empty()).map(log)}
    }
    .into_any()
}

fn due(
    Expectation {
        next, late_since, ..
    }: Expectation,
) -> Option<AnyView> {
    Some(match late_since {
        Some(at) => view! {
            <div class="banner warning late" role="status">
                {Icon::Warning.view()}
                <p>
                    <strong>"A file is late."</strong>
                    " One was due by "
                    <Time at />
                    "."
                </p>
            </div>
        }
        .into_any(),
        None => {
            let at = next?;
            view! { <p class="hint due">"The next file is due by " <Time at /> "."</p> }.into_any()
        }
    })
}

fn log(deliveries: Vec<Delivery>) -> impl IntoView {
    let is_troubled = deliveries
        .first()
        .is_some_and(|own| own.state != DeliveryState::Loaded);
    let row = |own: Delivery| {
        let (class, state) = match own.state {
            DeliveryState::Unnamed => ("badge", "waits to be renamed"),
            DeliveryState::Queued => ("badge", "queued"),
            DeliveryState::Loaded => ("badge new", "loaded"),
            DeliveryState::Held => ("badge warning", "held"),
            DeliveryState::Refused => ("badge warning", "refused"),
        };
        view! {
            <tr>
                <td>
                    <Time at=own.arrived_at />
                </td>
                <td>{own.user}</td>
                <td class="clipped">{own.file_name}</td>
                <td class="number">{grouped(own.size.try_into().unwrap_or(usize::MAX))}</td>
                <td class="wide">
                    <span class=class>{state}</span>
                    " "
                    {own
                        .load
                        .map(|load| {
                            load_link(load)
                        })}
                    {own.message}
                </td>
            </tr>
        }
    };
    view! {
        <details class="folded deliveries" open=is_troubled>
            <summary>"Files that came by SFTP"</summary>
            <div class="table-frame" tabindex="0">
                <table aria-label="Files that came by SFTP">
                    <thead>
                        <tr>
                            <th>"When"</th>
                            <th>"User"</th>
                            <th>"File"</th>
                            <th class="number">"Bytes"</th>
                            <th>"Outcome"</th>
                        </tr>
                    </thead>
                    <tbody>{deliveries.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </details>
    }
}
