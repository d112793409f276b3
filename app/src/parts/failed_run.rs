use leptos::prelude::*;

use super::{Address, Icon};

/// Says why a loader's last run failed, and leads to its runs.
pub fn failed_run(code: &str, cause: String) -> AnyView {
    view! {
        <div class="banner problem late" role="status">
            {Icon::Problem.view()}
            <p><strong>{format!("The last run of {code} failed.")}</strong> " " {cause}</p>
            <a class="button" href=Address::of("/runs", [("loader", code)])>"See its runs"</a>
        </div>
    }
    .into_any()
}
