use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::calls::Failure;

/// Hands the browser a CSV file to save.
pub fn save_csv(name: &str, csv: &str) -> Result<(), Failure> {
    // Excel reads a CSV file as UTF-8 only if it begins with this mark.
    let parts = js_sys::Array::of2(&"\u{feff}".into(), &csv.into());
    let save = || {
        let content = web_sys::Blob::new_with_str_sequence(&parts).ok()?;
        let url = web_sys::Url::create_object_url_with_blob(&content).ok()?;
        let link: web_sys::HtmlAnchorElement =
            document().create_element("a").ok()?.dyn_into().ok()?;
        link.set_href(&url);
        link.set_download(name);
        link.click();
        set_timeout(
            move || _ = web_sys::Url::revoke_object_url(&url),
            Duration::from_secs(60),
        );
        Some(())
    };
    save().ok_or_else(|| Failure::Failed("The browser did not take the file.".to_owned()))
}
