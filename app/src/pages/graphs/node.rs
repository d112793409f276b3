//! One node: its attributes, its relations both ways, and its history.

use engine::graph::{Class, Fact, Link, NodeDetail};
use engine::wording::grouped;
use leptos::prelude::*;

use super::drawing::neighbours;
use super::{graph_name, node_path};
use crate::calls;
use crate::pages::data::{PastBanner, as_of, as_of_button};
use crate::parts::{Address, Pager, Title, awaited, kept_cell, load_link};
use crate::paths::graph_path;

#[component]
pub fn Node() -> impl IntoView {
    let (graph, moment, address) = (graph_name(), as_of(), Address::here());
    let id = Memo::new(move |before: Option<&String>| {
        Some(address.get("id"))
            .filter(|own| !own.is_empty())
            .or(before.cloned())
            .unwrap_or_default()
    });
    let page = address.paging();
    let node = Resource::new(
        move || {
            (
                graph.get(),
                id.get(),
                page.get().try_into().unwrap_or_default(),
                moment.get(),
            )
        },
        |own| calls::graphs::node(own.0, own.1, own.2, own.3),
    );
    awaited(node, move |node: NodeDetail| {
        let path = move |id: &str| node_path(&graph.get_untracked(), id, &moment.get_untracked());
        let title = node.label.clone().unwrap_or(node.id.clone());
        let back = Address::of(&graph_path(&graph.get()), [("as_of", &*moment.get())]);
        let longest = node
            .all_outgoing
            .max(node.all_incoming)
            .max(node.all_history);
        let total = usize::try_from(longest).unwrap_or_default();
        let (from, to) = (
            ("Relations from it", node.all_outgoing),
            ("Relations to it", node.all_incoming),
        );
        let deleted = node
            .is_deleted
            .then(|| view! { <span class="badge warning">"deleted"</span> });
        let drawing = neighbours(&node, &title, path);
        view! {
            <Title text=title.clone() />
            <header class="page-head">
                <div class="identity">
                    <h1>{title}</h1>
                    {node.label.is_some().then(|| view! { <code>{node.id.clone()}</code> })}
                    <a href=back>{format!("In {}", graph.get())}</a>
                    {deleted}
                </div>
                {as_of_button()}
            </header>
            <PastBanner />
            <div class="page node">
                {drawing}
                {attributes(node.attributes)}
                {relations(from, node.outgoing, |own| &own.value, path)}
                {relations(to, node.incoming, |own| &own.node, path)}
                {history(node.history, node.all_history)}
                <Pager page total size=NodeDetail::PAGE />
            </div>
        }
    })
}

fn section(
    title: &'static str,
    count: usize,
    headings: &[&'static str],
    rows: impl IntoView + 'static,
) -> AnyView {
    let headings = headings
        .iter()
        .map(|own| view! { <th>{*own}</th> })
        .collect_view();
    view! {
        <section hidden={count == 0}>
            <h2>{title} " " <span class="quiet">{grouped(count)}</span></h2>
            <div class="table-frame" tabindex="0">
                <table aria-label=title>
                    <thead><tr>{headings}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
        </section>
    }
    .into_any()
}

fn origin(fact: &Fact) -> AnyView {
    view! { <td>{load_link(fact.origin)} " " {kept_cell(fact.origin, fact.place)}</td> }.into_any()
}

fn attributes(all: Vec<Fact>) -> AnyView {
    let row = |own: &Fact| {
        view! {
            <tr>
                <td>{own.key.clone()}</td>
                <td class="wide">{own.value.clone()}</td>
                <td class="quiet">{own.datatype.name()}</td>
                {origin(own)}
            </tr>
        }
    };
    let rows = all.iter().map(row).collect_view();
    section(
        "Attributes",
        all.len(),
        &["Key", "Value", "Datatype", "From"],
        rows,
    )
}

/// `other` gives the node at a relation's other end.
fn relations(
    (title, count): (&'static str, i64),
    links: Vec<Link>,
    other: fn(&Fact) -> &String,
    path: impl Fn(&str) -> String,
) -> AnyView {
    let row = |Link { fact, label }| {
        view! {
            <tr>
                <td>{fact.key.clone()}</td>
                <td class="wide">
                    <a class="id" href=path(other(&fact))>{other(&fact).clone()}</a> " " {label}
                </td>
                {origin(&fact)}
            </tr>
        }
    };
    let rows = links.into_iter().map(row).collect_view();
    section(
        title,
        count.try_into().unwrap_or_default(),
        &["Key", "Node", "From"],
        rows,
    )
}

fn history(all: Vec<Fact>, count: i64) -> AnyView {
    let row = |own: Fact| {
        let (what, value) = match own.class {
            Class::Node => ("The node".to_owned(), String::new()),
            Class::Attribute => (own.key, own.value),
            Class::Relation => (own.key, format!("→ {}", own.value)),
        };
        view! {
            <tr class:quiet=own.replaced_by.is_some()>
                <td>{what}</td>
                <td class="wide">{value}</td>
                <td>{load_link(own.load)}</td>
                <td>{own.replaced_by.map_or("Now".into_any(), |own| load_link(own).into_any())}</td>
            </tr>
        }
    };
    let rows = all.into_iter().map(row).collect_view();
    section(
        "History",
        count.try_into().unwrap_or_default(),
        &["What", "Value", "Since", "Until"],
        rows,
    )
}
