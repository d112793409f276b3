//! Holds the dropped file and answers the page's requests, so that the page never waits on it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;

    use engine::preview::Session;
    use wasm_bindgen::prelude::{JsError, wasm_bindgen};

    thread_local! {
        static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
    }

    #[wasm_bindgen]
    pub fn open(bytes: Vec<u8>) -> Result<String, JsError> {
        SESSION.set(None);
        let opened = Session::open(bytes).map(|(session, opened)| {
            SESSION.set(Some(session));
            opened
        });
        Ok(serde_json::to_string(&opened)?)
    }

    #[wasm_bindgen]
    pub fn answer(request: &str) -> Result<String, JsError> {
        SESSION.with_borrow_mut(|session| {
            let session = session
                .as_mut()
                .ok_or_else(|| JsError::new("no file is open"))?;
            Ok(session.answer(serde_json::from_str(request)?)?)
        })
    }
}
