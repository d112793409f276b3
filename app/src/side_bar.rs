use engine::access::Role;
use leptos::prelude::*;
use leptos_router::components::A;

use crate::me::{Me, Only};
use crate::parts::Icon;

#[component]
pub fn SideBar() -> impl IntoView {
    view! {
        <nav class="side-bar" aria-label="Sections">
            <a class="brand" href="/">{Icon::Loom.view()} "Sheetloom"</a>
            <A href="/" exact=true>{Icon::Upload.view()} "Home"</A>
            <A href="/loaders">{Icon::Sheet.view()} "Loaders"</A>
            <A href="/data">{Icon::Chart.view()} "Data"</A>
            <A href="/tables">{Icon::Table.view()} "Tables"</A>
            <A href="/graphs">{Icon::Graph.view()} "Graphs"</A>
            <A href="/loads">{Icon::Clock.view()} "Loads"</A>
            <A href="/runs">{Icon::Play.view()} "Runs"</A>
            <A href="/sets">{Icon::Layers.view()} "Series sets"</A>
            <A href="/types">{Icon::Tag.view()} "Types"</A>
            <A href="/settings">{Icon::Sliders.view()} "Settings"</A>
            <span class="gap"></span>
            <Only role=Role::Administrator>
                <A href="/people">{Icon::People.view()} "People"</A>
                <A href="/audit">{Icon::List.view()} "Audit"</A>
            </Only>
            <A href="/account" attr:title="Your account">
                {Icon::Person.view()} <span>{Me::get().name}</span>
            </A>
        </nav>
    }
    .into_any()
}
