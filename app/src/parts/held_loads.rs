use engine::access::Role;
use engine::definition::Code;
use engine::history::HeldLoad;
use leptos::prelude::*;

use super::{Icon, Time, awaited};
use crate::calls::{self, Failure};
use crate::me::may;
use crate::paths::held_path;

/// The loads that wait for someone: those of every loader, or of one.
#[component]
pub fn HeldLoads(
    #[prop(optional)] loader: Option<Code>,
    #[prop(optional, into)] revision: Signal<u32>,
) -> impl IntoView {
    let loader = StoredValue::new(loader);
    let banner = |held: HeldLoad| {
        let why = match held.needs_approval {
            _ if !held.awaits.is_empty() => format!("waits for {}", held.awaits.join(" and ")),
            true => "waits for a second person".to_owned(),
            false => "is held by a check".to_owned(),
        };
        let others = (!held.other_files.is_empty())
            .then(|| format!(" with {}", held.other_files.join(", ")));
        let needed = if held.changes_loader {
            Role::Editor
        } else {
            Role::Uploader
        };
        let review = match may(needed) {
            true => view! { <a class="button" href=held_path(held.number)>"Review"</a> }.into_any(),
            false => format!("An {} can review it.", needed.name()).into_any(),
        };
        view! {
            <li class="banner warning">
                {Icon::Warning.view()}
                <p>
                    <strong>{held.file_name}</strong>
                    {others}
                    {format!(" for {} {why}. Sent by {}, ", held.loader_code, held.author)}
                    <Time at=held.held_at />
                </p>
                {review}
            </li>
        }
    };
    // The list beside these says that the server does not answer, and once is enough.
    let held = async |_| match calls::history::held_loads().await {
        Err(Failure::Unreachable | Failure::SignedOut) => Ok(Vec::new()),
        other => other,
    };
    awaited(
        Resource::new(move || revision.get(), held),
        move |mut all| {
            all.retain(|held| {
                loader
                    .read_value()
                    .as_ref()
                    .is_none_or(|own| own.as_str() == held.loader_code)
            });
            let banners = all.into_iter().map(banner).collect_view();
            view! { <ul class="held" aria-label="Held loads">{banners}</ul> }
        },
    )
}
