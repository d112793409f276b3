//! The graphs that loaders have made: a list, a search of each one's nodes, and a page for each
//! node.

mod drawing;
mod node;

use engine::graph::{GraphSummary, NodeSummary};
use engine::paging::Page;
use engine::wording::grouped;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

pub use self::node::Node;
use super::data::{PastBanner, as_of, as_of_button};
use crate::calls;
use crate::parts::{
    Address, Bound, Dialog, Search, Time, Title, awaited, choice, download_footer, list_query,
    list_table, opener,
};
use crate::paths::{graph_path, loader_path};

/// Each with its name in the API, and its files' extension.
const FORMATS: [((&str, &str), &str); 3] = [
    (("xlsx", "xlsx"), "An excel-path workbook"),
    (("turtle", "ttl"), "Turtle"),
    (("jsonld", "jsonld"), "JSON-LD"),
];

/// The graph in the address. It stays while the page is being left.
fn graph_name() -> Memo<String> {
    let parameters = use_params_map();
    Memo::new(move |before: Option<&String>| {
        parameters
            .read()
            .get("name")
            .or(before.cloned())
            .unwrap_or_default()
    })
}

fn node_path(graph: &str, id: &str, as_of: &str) -> String {
    Address::of(
        &format!("{}/node", graph_path(graph)),
        [("id", id), ("as_of", as_of)],
    )
}

fn count_cell(count: i64) -> impl IntoView {
    view! { <td class="number">{grouped(count.try_into().unwrap_or_default())}</td> }
}

fn nothing(search: &str, noun: &str, otherwise: &str) -> AnyView {
    let text = match search.trim() {
        "" => otherwise.to_owned(),
        search => format!("No {noun} matches “{search}”."),
    };
    view! { <p class="empty">{text}</p> }.into_any()
}

#[component]
pub fn Graphs() -> impl IntoView {
    let query = list_query();
    let graphs = Resource::new(move || query.get(), calls::graphs::list);
    let row = |own: GraphSummary| {
        let link = |code: String| view! { <a href=loader_path(&code)>{code.clone()}</a> " " };
        view! {
            <tr>
                <td><a href=graph_path(&own.name)>{own.name.clone()}</a></td>
                {count_cell(own.nodes)}
                <td>{own.loaders.into_iter().map(link).collect_view()}</td>
                <td><Time at=own.last_load /></td>
            </tr>
        }
    };
    let list = move |page: Page<GraphSummary>| {
        if page.total == 0 {
            let none = "There are no graphs yet. Drop a workbook that has a sheet Headers, and \
                        sheets that start with NODE.";
            return nothing(&query.get().search, "graph", none);
        }
        let headings = view! {
            <th>"Graph"</th> <th class="number">"Nodes"</th> <th>"Loaders"</th> <th>"Last load"</th>
        };
        list_table("Graphs", headings, page, row)
    };
    view! {
        <Title text="Graphs" />
        <header class="page-head"><h1>"Graphs"</h1> <Search label="Search graphs" /></header>
        <div class="page">{awaited(graphs, list)}</div>
    }
    .into_any()
}

#[component]
pub fn Graph() -> impl IntoView {
    let (name, query, moment) = (graph_name(), list_query(), as_of());
    let nodes = Resource::new(
        move || (name.get(), query.get(), moment.get()),
        |own| calls::graphs::nodes(own.0, own.1, own.2),
    );
    let row = move |own: NodeSummary| {
        let href = node_path(&name.get(), &own.id, &moment.get());
        view! {
            <tr>
                <td class="clipped"><a class="id" href=href>{own.id}</a></td>
                <td class="wide">{own.label}</td>
                {[own.attributes, own.relations].map(count_cell)}
            </tr>
        }
    };
    let list = move |page: Page<NodeSummary>| {
        if page.total == 0 {
            return nothing(&query.get().search, "node", "This graph has no nodes.");
        }
        let counts = ["Attributes", "Relations"].map(|own| view! { <th class="number">{own}</th> });
        list_table(
            "Nodes",
            view! { <th>"Node"</th> <th>"Name"</th> {counts} },
            page,
            row,
        )
    };
    view! {
        <Title text=move || name.get() />
        <header class="page-head">
            <h1>{name}</h1>
            <Search label="Search nodes" />
            {as_of_button()}
            {opener("", "Download", move |on_close| download(name.get(), moment.get(), on_close))}
        </header>
        <PastBanner />
        <div class="page">{awaited(nodes, list)}</div>
    }
    .into_any()
}

fn download(name: String, as_of: String, on_close: Callback<()>) -> AnyView {
    let format = RwSignal::new(FORMATS[0].0);
    let link = move || {
        let file = format!("{name}.{}", format.get().1);
        let pairs = [
            ("format", format.get().0),
            ("as_of", &as_of),
            ("download", &file),
        ];
        Address::of(&format!("/api/v1{}", graph_path(&name)), pairs)
    };
    view! {
        <Dialog title="Download the graph" on_close>
            {choice("Format", Bound::of(format), FORMATS)}
            {download_footer(link, on_close)}
        </Dialog>
    }
    .into_any()
}
