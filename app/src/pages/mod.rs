//! A module for each address.

mod access;
mod data;
mod graphs;
mod home;
mod later;
mod loader;
mod loader_dialogs;
mod loaders;
mod loads;
mod naming;
mod runs;
mod shared;
mod tables;

use leptos::prelude::*;

pub use self::access::{SignIn, Welcome};
pub use self::home::Home;
pub use self::later::{Later, LoaderScreen, fetch_ahead, fetch_for};
pub use self::loads::may_undo;
use crate::calls::Failure;
use crate::parts::Title;

#[component]
pub fn Missing() -> impl IntoView {
    let failure = Failure::Missing("There is no page at this address.".to_owned()).answered();
    view! {
        <Title text="Not found" />
        <div class="empty">
            <h1>"Not found"</h1>
            <p>{failure.to_string()}</p>
            <a class="button" href="/">"Go home"</a>
        </div>
    }
    .into_any()
}
