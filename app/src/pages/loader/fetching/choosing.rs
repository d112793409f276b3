//! Choosing a table by clicking it, in a copy of its page that runs and fetches nothing.

use engine::fetch::{PageCopy, PageTable};
use engine::wording::count;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

use crate::calls::{self, Failure};
use crate::pages::loader::editor::Editor;
use crate::parts::{Alert, Bound, FormDialog, follow, task};

#[component]
pub fn ChooseTable(table: Bound<String>, on_close: Callback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let copy = follow(
        || Some(()),
        async move |()| {
            Some(calls::runs::copy_page(editor.definition.get(), editor.date.get()).await)
        },
    )
    .last;
    let position = RwSignal::new(None::<usize>);
    let chosen = move || copy.get()?.ok()?.tables.into_iter().nth(position.get()?);
    let submit = task(async move || {
        let chosen = chosen().ok_or_else(|| Failure::Refused("Click a table first.".to_owned()))?;
        table.set(chosen.selector);
        Ok(())
    });
    let body = move || match copy.get() {
        None => view! { <p class="empty waiting">"Fetching the page…"</p> }.into_any(),
        Some(Err(failure)) => {
            view! { <Alert message=Signal::stored(Some(failure.to_string())) /> }.into_any()
        }
        Some(Ok(copy)) if copy.tables.is_empty() => view! {
            <p class="empty">
                "The page has no table. If its scripts make one, fetch the data that they fetch."
            </p>
        }
        .into_any(),
        Some(Ok(copy)) => page(copy, position),
    };
    view! {
        <FormDialog title="Choose the table" button="Use this table" submit on_close>
            {body}
            {move || chosen().map(first_rows)}
        </FormDialog>
    }
    .into_any()
}

fn page(PageCopy { html, tables }: PageCopy, position: RwSignal<Option<usize>>) -> AnyView {
    let listen = move |event: web_sys::Event| {
        // Its elements are of another window's classes, which a checked cast would refuse.
        let choose = move |click: web_sys::Event| {
            let clicked = click
                .target()
                .map(JsCast::unchecked_into::<web_sys::Element>);
            let table = clicked.and_then(|own| {
                own.closest("[data-table]")
                    .ok()??
                    .get_attribute("data-table")
            });
            table
                .iter()
                .for_each(|own| _ = position.try_set(own.parse().ok()));
        };
        if let Some(page) = event_target::<web_sys::HtmlIFrameElement>(&event).content_document() {
            let listener = Closure::<dyn Fn(web_sys::Event)>::new(choose).into_js_value();
            let _ = page.add_event_listener_with_callback("click", listener.unchecked_ref());
        }
    };
    let (frame, count_of_tables) = (NodeRef::<leptos::html::Iframe>::new(), tables.len());
    Effect::new(move |_| {
        let (chosen, page) = (position.get(), frame.get()?.content_document()?);
        (0..count_of_tables).try_for_each(|at| {
            let table = page
                .query_selector(&format!("[data-table='{at}']"))
                .ok()??;
            let style = web_sys::HtmlElement::style(table.unchecked_ref());
            style
                .set_property(
                    "background",
                    if chosen == Some(at) { "#dfe2fd" } else { "" },
                )
                .ok()
        })
    });
    let entry = move |(at, own): (usize, PageTable)| {
        view! {
            <button
                type="button"
                aria-pressed=move || (position.get() == Some(at)).to_string()
                on:click=move |_| position.set(Some(at))
            >
                {format!(
                    "Table {}: {}, {}",
                    at + 1,
                    count(own.rows, "row"),
                    count(own.columns, "column"),
                )}
            </button>
        }
    };
    view! {
        <div class="page-copy">
            <iframe
                node_ref=frame
                title="The page"
                sandbox="allow-same-origin"
                srcdoc=html
                on:load=listen
            />
            <div>{tables.into_iter().enumerate().map(entry).collect_view()}</div>
        </div>
    }
    .into_any()
}

fn first_rows(table: PageTable) -> impl IntoView {
    let cell = |text: String| view! { <td>{text}</td> };
    let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(cell).collect_view()}</tr> };
    view! {
        <code>{table.selector}</code>
        <div class="table-frame" tabindex="0">
            <table aria-label="Its first rows">
                <tbody>{table.first_rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
