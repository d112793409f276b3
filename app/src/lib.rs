//! The pages: rendered on the server, and hydrated in the browser.
//!
//! `calls` are the thin server functions, `desk` holds the dropped file in a worker, `parts` are
//! the components that pages share, and `pages` has a module for each address.

// Views nest deeply where they are not type-erased, as under `cargo install`.
#![recursion_limit = "512"]

mod calls;
mod desk;
mod me;
mod pages;
mod parts;
mod paths;
mod side_bar;
#[cfg(feature = "ssr")]
pub mod visit;

use engine::access::Role;
use engine::definition::SharedKind;
use leptos::prelude::*;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::{SsrMode, path};

pub use crate::calls::Failure;
pub use crate::calls::tables::SftpSite;
use crate::desk::{Desk, DropAnywhere};
use crate::me::{Me, Only};
pub use crate::pages::fetch_for;
use crate::pages::{Home, Later, LoaderScreen, Missing, SignIn, Welcome};
pub use crate::paths::{API_PAGE, PROVIDER_PATH, SIGN_IN_PATH, own_path, sign_in_path};
use crate::side_bar::SideBar;

/// The whole document. `assets` is the folder that the server has its scripts and styles in.
pub fn shell(assets: &'static str) -> impl IntoView {
    #[cfg(feature = "ssr")]
    visit::add_header(
        http::header::CONTENT_SECURITY_POLICY,
        &visit::content_security_policy(leptos::nonce::use_nonce().as_deref()),
    );
    let me = Me::get();
    view! {
        <!DOCTYPE html>
        <html lang="en" data-assets=assets data-name=me.name data-role=me.role.map(Role::name)>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <link rel="icon" href=format!("{assets}/icon.svg") />
                <link rel="stylesheet" href=format!("{assets}/sheetloom.css") />
                <link rel="modulepreload" href=format!("{assets}/page.js") />
                <script type="module" src=format!("{assets}/start-page.js")></script>
                <title>"Sheetloom"</title>
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}

#[component]
pub fn App() -> impl IntoView {
    provide_context(Desk::new());
    // Until then, the stylesheet keeps controls from taking input that would be lost.
    Effect::new(|_| document().body()?.set_attribute("data-hydrated", "").ok());
    let whole = || SsrMode::Async;
    let kinds = [
        SharedKind::Set,
        SharedKind::RecordType,
        SharedKind::EventType,
    ];
    let [set, record_type, event_type] = kinds.map(Later::Shared);
    view! {
        <Router>
            <a class="skip" href="#main" rel="external">
                "Skip to the page"
            </a>
            <Only role=Role::Viewer>
                <SideBar />
            </Only>
            <main id="main" tabindex="-1">
                <FlatRoutes fallback=Missing>
                    <Route path=path!("/") view=Home ssr=whole() />
                    <Route path=path!("/loaders") view=Later::Loaders ssr=whole() />
                    <Route path=path!("/loaders/:code") view=LoaderScreen ssr=whole() />
                    <Route path=path!("/data") view=Later::Data ssr=whole() />
                    <Route path=path!("/data/:id") view=Later::Record ssr=whole() />
                    <Route path=path!("/tables") view=Later::Tables ssr=whole() />
                    <Route path=path!("/tables/:name") view=Later::Table ssr=whole() />
                    <Route path=path!("/graphs") view=Later::Graphs ssr=whole() />
                    <Route path=path!("/graphs/:name") view=Later::Graph ssr=whole() />
                    <Route path=path!("/graphs/:name/node") view=Later::Node ssr=whole() />
                    <Route path=path!("/loads") view=Later::Loads ssr=whole() />
                    <Route path=path!("/loads/:number") view=Later::Load ssr=whole() />
                    <Route path=path!("/held/:number") view=Later::Held ssr=whole() />
                    <Route path=path!("/runs") view=Later::Runs ssr=whole() />
                    <Route path=path!("/sets") view=Later::Sets ssr=whole() />
                    <Route path=path!("/sets/:key") view=set ssr=whole() />
                    <Route path=path!("/types") view=Later::Types ssr=whole() />
                    <Route path=path!("/types/record/:key") view=record_type ssr=whole() />
                    <Route path=path!("/types/event/:key") view=event_type ssr=whole() />
                    <Route path=path!("/settings") view=Later::Settings ssr=whole() />
                    <Route path=path!("/account") view=Later::Account ssr=whole() />
                    <Route path=path!("/people") view=Later::People ssr=whole() />
                    <Route path=path!("/audit") view=Later::Audit ssr=whole() />
                    <Route path=path!("/sign-in") view=SignIn ssr=whole() />
                    <Route path=path!("/welcome/:link") view=Welcome ssr=whole() />
                </FlatRoutes>
            </main>
            <Only role=Role::Uploader>
                <DropAnywhere />
            </Only>
        </Router>
    }
    .into_any()
}
