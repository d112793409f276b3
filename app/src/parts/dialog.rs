use leptos::html;
use leptos::prelude::*;

/// A modal dialog, open for as long as it is rendered. The browser keeps the focus inside it.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    #[prop(into)] on_close: Callback<()>,
    /// Makes it a menu at this point of the window, which a click outside closes.
    #[prop(optional)]
    at: Option<(f64, f64)>,
    /// Keeps it open whatever is pressed.
    #[prop(optional, into)]
    is_held: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| dialog.get()?.show_modal().ok());
    // A dialog that is taken away, and not closed, would leave the focus nowhere.
    let opener = StoredValue::new_local(document().active_element());
    on_cleanup(move || {
        use wasm_bindgen::JsCast;
        let opener = opener.try_get_value().flatten();
        if let Some(opener) = opener.and_then(|own| own.dyn_into::<web_sys::HtmlElement>().ok()) {
            request_animation_frame(move || _ = opener.focus());
        }
    });
    view! {
        <dialog
            node_ref=dialog
            class:menu=at.is_some()
            style=at.map(|(left, top)| format!("--left: {left}px; --top: {top}px"))
            aria-label=title.clone()
            on:keydown=move |event| {
                if is_held.get() && event.key() == "Escape" {
                    event.prevent_default();
                }
            }
            on:cancel=move |event: web_sys::Event| {
                if is_held.get() {
                    event.prevent_default();
                }
            }
            on:close=move |_| _ = on_close.try_run(())
            on:click=move |event| {
                if at.is_some() && event.target() == dialog.get().map(Into::into) {
                    on_close.run(());
                }
            }
        >
            <div>
                <h2>{title.clone()}</h2>
                {children()}
            </div>
        </dialog>
    }
    .into_any()
}

/// The file opens in another tab, so that a refusal can be read and does not replace the page.
pub fn download_footer(
    link: impl Fn() -> String + Send + Sync + 'static,
    on_close: Callback<()>,
) -> impl IntoView {
    view! {
        <footer>
            <button on:click=move |_| on_close.run(())>"Close"</button>
            <a class="button primary" target="_blank" href=link>"Download the file"</a>
        </footer>
    }
}
