//! The pages that a first visit does not need. Their code is split off the browser's program in two
//! parts, the loader screen and the rest, and each is fetched when it is first wanted.

use engine::definition::SharedKind;
use leptos::prelude::*;
use leptos_router::ChooseView;

use super::{access, data, graphs, loader, loaders, loads, runs, shared, tables};
use crate::calls::Failure;
use crate::parts::failed;
use crate::paths::{SIGN_IN_PATH, is_loader_path};

#[derive(Clone, Copy)]
pub struct LoaderScreen;

#[derive(Clone, Copy)]
pub enum Later {
    Loaders,
    Data,
    Record,
    Tables,
    Table,
    Graphs,
    Graph,
    Node,
    Loads,
    Load,
    Held,
    Runs,
    Sets,
    Types,
    Shared(SharedKind),
    Settings,
    Account,
    People,
    Audit,
}

#[cfg(target_arch = "wasm32")]
impl From<leptos::wasm_split::SplitLoaderError> for Failure {
    fn from(_: leptos::wasm_split::SplitLoaderError) -> Self {
        Self::Unreachable
    }
}

/// With no page, it only sees to it that the code is there.
#[cfg_attr(
    target_arch = "wasm32",
    leptos::wasm_split::wasm_split(pages, wasm_split_path = leptos::wasm_split, fallible)
)]
fn later(page: Option<Later>) -> Result<Option<AnyView>, Failure> {
    Ok(page.map(|page| match page {
        Later::Loaders => loaders::Loaders().into_any(),
        Later::Data => data::Data().into_any(),
        Later::Record => data::Record().into_any(),
        Later::Tables => tables::Tables().into_any(),
        Later::Table => tables::Table().into_any(),
        Later::Graphs => graphs::Graphs().into_any(),
        Later::Graph => graphs::Graph().into_any(),
        Later::Node => graphs::Node().into_any(),
        Later::Loads => loads::Loads().into_any(),
        Later::Load => loads::Load().into_any(),
        Later::Held => loads::Held().into_any(),
        Later::Runs => runs::Runs().into_any(),
        Later::Sets => shared::Sets().into_any(),
        Later::Types => shared::Types().into_any(),
        Later::Shared(kind) => view! { <shared::SharedItem kind /> }.into_any(),
        Later::Settings => shared::Settings().into_any(),
        Later::Account => access::Account().into_any(),
        Later::People => access::People().into_any(),
        Later::Audit => access::Audit().into_any(),
    }))
}

#[cfg_attr(
    target_arch = "wasm32",
    leptos::wasm_split::wasm_split(loader, wasm_split_path = leptos::wasm_split, fallible)
)]
fn loader_screen(page: Option<LoaderScreen>) -> Result<Option<AnyView>, Failure> {
    Ok(page.map(|_| loader::Loader().into_any()))
}

/// A function that is split off is asynchronous, in the browser alone.
macro_rules! fetched {
    ($call:expr) => {
        cfg_select! {
            target_arch = "wasm32" => $call.await,
            _ => $call,
        }
    };
}

/// A file is about to be dropped.
pub fn fetch_ahead() {
    leptos::task::spawn_local(async { _ = fetched!(loader_screen(None)) });
}

/// Fetches the code that the page at a path needs to come to life.
///
/// # Errors
/// When the server does not have it for this program, or does not answer.
pub async fn fetch_for(path: &str) -> Result<(), Failure> {
    match path {
        "/" | SIGN_IN_PATH => Ok(()),
        _ if path.starts_with("/welcome/") => Ok(()),
        _ if is_loader_path(path) => fetched!(loader_screen(None)).map(drop),
        _ => fetched!(later(None)).map(drop),
    }
}

fn shown(page: Result<Option<AnyView>, Failure>) -> AnyView {
    let again = view! { <button on:click=|_| _ = location().reload()>"Try again"</button> };
    match page {
        Ok(page) => page.unwrap_or_else(|| ().into_any()),
        Err(failure) => failed(&failure, again.into_any()),
    }
}

impl ChooseView for Later {
    async fn choose(self) -> AnyView {
        shown(fetched!(later(Some(self))))
    }

    async fn preload(&self) {}
}

impl ChooseView for LoaderScreen {
    async fn choose(self) -> AnyView {
        shown(fetched!(loader_screen(Some(self))))
    }

    async fn preload(&self) {}
}
