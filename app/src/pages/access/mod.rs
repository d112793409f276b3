//! The pages of signing in, of one's own account, of people and of the audit list.

mod account;
mod audit;
mod people;
mod signing_in;

use engine::access::{Role, SHORTEST_PASSWORD};
use leptos::prelude::*;

pub use self::account::Account;
pub use self::audit::Audit;
pub use self::people::People;
pub use self::signing_in::{SignIn, Welcome};
use crate::parts::{Bound, Copyable, Credential, Dialog, choice};

fn role_choice(role: RwSignal<Role>, highest: Role) -> AnyView {
    let roles = Role::ALL.into_iter().filter(|own| *own <= highest);
    choice("Role", Bound::of(role), roles.map(|own| (own, own.title())))
}

#[component]
fn NewPassword(label: &'static str, value: RwSignal<String>) -> impl IntoView {
    let label = format!("{label}, of {SHORTEST_PASSWORD} characters or more");
    view! { <Credential label purpose="new-password" value /> }.into_any()
}

/// A link or a token that has just been made.
#[derive(Clone)]
struct Secret {
    title: String,
    label: &'static str,
    text: String,
    hint: &'static str,
}

#[component]
fn ShownOnce(secret: RwSignal<Option<Secret>>) -> impl IntoView {
    move || {
        let Secret {
            title,
            label,
            text,
            hint,
        } = secret.get()?;
        Some(view! {
            <Dialog title on_close=move || secret.set(None)>
                <Copyable label text />
                <p class="hint">{hint}</p>
                <footer>
                    <button class="primary" on:click=move |_| secret.set(None)>"Done"</button>
                </footer>
            </Dialog>
        })
    }
}
