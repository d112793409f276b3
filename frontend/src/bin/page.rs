//! Brings the server-rendered page to life.

// Views nest deeply where they are not type-erased, as under `cargo install`.
#![recursion_limit = "512"]

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        console_error_panic_hook::set_once();
        leptos::mount::hydrate_body(app::App);
    }
}
