use leptos::prelude::*;
use wasm_bindgen::JsCast;

/// An address on this server, as the user reaches it.
pub fn site_url(path: &str) -> String {
    format!("{}{path}", location().origin().unwrap_or_default())
}

/// A text to take elsewhere.
#[component]
pub fn Copyable(label: &'static str, #[prop(into)] text: String) -> impl IntoView {
    let (shown, is_copied) = (NodeRef::<leptos::html::Output>::new(), RwSignal::new(false));
    // The newer clipboard interface is missing on a plain HTTP address.
    let copy = move || {
        window()
            .get_selection()
            .ok()??
            .select_all_children(&shown.get()?.into())
            .ok()?;
        document()
            .unchecked_into::<web_sys::HtmlDocument>()
            .exec_command("copy")
            .ok()
    };
    view! {
        <div class="copyable">
            <span>{label}</span>
            <output node_ref=shown aria-label=label>{text}</output>
            <button type="button" on:click=move |_| is_copied.set(copy() == Some(true))>
                {move || if is_copied.get() { "Copied" } else { "Copy" }}
            </button>
        </div>
    }
    .into_any()
}
