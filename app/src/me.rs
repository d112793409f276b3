//! Whom the page is for. This only decides what is offered: the server checks every call.

use engine::access::Role;
use leptos::prelude::*;

/// It stands in the document's attributes, so both sides have it before anything is rendered.
/// Signing in or out loads a new document.
#[derive(Clone, Default)]
pub struct Me {
    pub name: String,
    pub role: Option<Role>,
}

impl Me {
    #[cfg(feature = "ssr")]
    pub fn get() -> Self {
        let actor = crate::visit::Visit::current().map(|own| own.actor);
        actor.map_or_else(Self::default, |own| Self {
            name: own.name().to_owned(),
            role: own.role(),
        })
    }

    #[cfg(not(feature = "ssr"))]
    pub fn get() -> Self {
        let attribute = |name| document().document_element()?.get_attribute(name);
        Self {
            name: attribute("data-name").unwrap_or_default(),
            role: attribute("data-role").and_then(|own| Role::named(&own)),
        }
    }
}

pub fn may(role: Role) -> bool {
    Me::get().role >= Some(role)
}

pub fn may_edit() -> bool {
    may(Role::Editor)
}

/// Shows its children only to those who have a role.
#[component]
pub fn Only(role: Role, children: Children) -> impl IntoView {
    may(role).then(children)
}
