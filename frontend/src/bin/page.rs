//! Brings the server-rendered page to life.

// Views nest deeply where they are not type-erased, as under `cargo install`.
#![recursion_limit = "512"]

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        console_error_panic_hook::set_once();
        wasm_bindgen_futures::spawn_local(async {
            let path = leptos::prelude::location().pathname().unwrap_or_default();
            // Without its code the page stays as the server sent it, and its links still work.
            if app::fetch_for(&path).await.is_ok() {
                leptos::mount::hydrate_body(app::App);
            }
        });
    }
}
