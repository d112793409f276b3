//! Asks before a page with unsaved work is left: by a link, by Back, or by closing the tab.

use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, HtmlAnchorElement, Url};

const LEAVING: &str = "sheetloom:leaving";

/// Asks whatever the page would ask, before the app itself leaves it.
pub fn may_leave() -> bool {
    let options = web_sys::EventInit::new();
    options.set_cancelable(true);
    let event = Event::new_with_event_init_dict(LEAVING, &options);
    event.and_then(|own| window().dispatch_event(&own)) != Ok(false)
}

/// `question` gives what to ask, or nothing while the page may be left.
pub fn ask_before_leaving(question: impl Fn() -> Option<&'static str> + Copy + 'static) {
    let stays = move |address: &str| {
        let path = Url::new(address).map(|url| url.pathname());
        let here = document().location().map(|own| own.pathname());
        let question = untrack(question).filter(|_| Some(path) != here);
        question.is_some_and(|question| window().confirm_with_message(question) == Ok(false))
    };
    Effect::new(move |_| {
        let unload = Listener::new(window().into(), "beforeunload", move |event| {
            if untrack(question).is_some() {
                event.prevent_default();
            }
        });
        // This runs ahead of the router, which leaves a prevented click alone.
        let click = Listener::new(window().into(), "click", move |event| {
            if followed_link(&event).is_some_and(|link| stays(&link)) {
                event.prevent_default();
            }
        });
        let leaving = Listener::new(window().into(), LEAVING, move |event| {
            if stays("") {
                event.prevent_default();
            }
        });
        let navigation = property(&window(), "navigation").dyn_into().ok();
        let back = navigation.map(|navigation| {
            Listener::new(navigation, "navigate", move |event| {
                let is_back = property(&event, "navigationType") == "traverse";
                let address = property(&property(&event, "destination"), "url").as_string();
                if is_back && event.cancelable() && address.is_some_and(|own| stays(&own)) {
                    event.prevent_default();
                }
            })
        });
        // The effect keeps these until the page has gone.
        (unload, click, leaving, back)
    });
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Where a click leads this tab, if it is on a link.
fn followed_link(event: &Event) -> Option<String> {
    let click: &web_sys::MouseEvent = event.dyn_ref()?;
    let target: web_sys::Element = event.target()?.dyn_into().ok()?;
    let link: HtmlAnchorElement = target.closest("a[href]").ok()??.dyn_into().ok()?;
    let opens_apart = click.ctrl_key() || click.meta_key() || click.shift_key();
    (!opens_apart && link.download().is_empty() && link.target().is_empty()).then(|| link.href())
}

/// Listens in the capturing phase, until it is dropped.
struct Listener {
    target: EventTarget,
    name: &'static str,
    handler: Closure<dyn Fn(Event)>,
}

impl Listener {
    fn new(target: EventTarget, name: &'static str, handler: impl Fn(Event) + 'static) -> Self {
        let handler = Closure::<dyn Fn(Event)>::new(handler);
        let function = handler.as_ref().unchecked_ref();
        let _ = target.add_event_listener_with_callback_and_bool(name, function, true);
        Self {
            target,
            name,
            handler,
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let function = self.handler.as_ref().unchecked_ref();
        let _ =
            (self.target).remove_event_listener_with_callback_and_bool(self.name, function, true);
    }
}
