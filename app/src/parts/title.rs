use leptos::prelude::*;

/// Names the browser's tab. `leptos_meta` would write a loader's name into the page unescaped.
#[component]
pub fn Title(#[prop(into)] text: TextProp) -> impl IntoView {
    Effect::new(move |_| document().set_title(&format!("{} · Sheetloom", text.get())));
}
