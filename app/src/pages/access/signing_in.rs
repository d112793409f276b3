use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use super::NewPassword;
use crate::calls;
use crate::parts::{Address, Alert, Credential, Icon, Task, Title, awaited, submission, task};
use crate::paths::{PROVIDER_PATH, own_path};

#[component]
pub fn SignIn() -> impl IntoView {
    let address = Address::here();
    let (name, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let submit = task(async move || calls::access::sign_in(name.get(), password.get()).await);
    let outcome = Signal::derive(move || match address.get("provider").as_str() {
        "refused" => {
            Some("You have no account here that you can use. Ask an administrator.".to_owned())
        }
        "failed" => Some("The sign-in did not get through. Try it again.".to_owned()),
        _ => None,
    });
    view! {
        <Entrance title="Sign in" button="Sign in" submit>
            <Alert message=outcome />
            <Provider />
            <Credential label="Name or email address" purpose="username" value=name />
            <Credential label="Password" purpose="current-password" value=password />
        </Entrance>
        <p class="hint entrance-hint">"Forgot your password? An administrator can reset it."</p>
    }
    .into_any()
}

#[component]
pub fn Welcome() -> impl IntoView {
    let parameters = use_params_map();
    let link = move || parameters.read().get("link").unwrap_or_default();
    awaited(
        Resource::new(link, calls::access::invited),
        move |invited| {
            let is_first = invited.is_none();
            let (name, password) = (
                RwSignal::new(invited.unwrap_or_default()),
                RwSignal::default(),
            );
            let submit =
                task(async move || calls::access::accept(link(), name.get(), password.get()).await);
            let about = match is_first {
                true => "You are the first administrator. You can invite others later.",
                false => "Choose a password, and you are in.",
            };
            view! {
                <Entrance title="Welcome" button="Start" submit>
                    <p class="quiet">{about}</p>
                    {(!is_first).then(|| view! { <Provider /> })}
                    <Credential
                        label="Name or email address" purpose="username" value=name
                        readonly={!is_first}
                    />
                    <NewPassword label="Password" value=password />
                </Entrance>
            }
        },
    )
}

#[component]
fn Provider() -> impl IntoView {
    let address = Address::here();
    awaited(
        Resource::new(|| (), |()| calls::access::provider()),
        move |provider| {
            let href = Address::of(PROVIDER_PATH, [("next", &*address.get("next"))]);
            provider.map(|name| {
                view! {
                    <a class="button" rel="external" href=href>{format!("Sign in with {name}")}</a>
                    <p class="or">"or"</p>
                }
            })
        },
    )
}

/// A form that signs someone in, and then takes them where they were going.
#[component]
fn Entrance(
    title: &'static str,
    button: &'static str,
    submit: Task,
    children: Children,
) -> impl IntoView {
    let address = Address::here();
    let enter = Callback::new(move |()| _ = location().replace(own_path(&address.get("next"))));
    let (is_busy, failure, run) = submission(submit, enter);
    // Enter would send the form as it is, before the page's code has arrived.
    let is_ready = RwSignal::new(false);
    Effect::new(move |_| is_ready.set(true));
    view! {
        <Title text=title />
        <form class="entrance" on:submit=run>
            <p class="brand">{Icon::Loom.view()} "Sheetloom"</p>
            <h1>{title}</h1>
            {children()}
            <Alert message=failure />
            <button class="primary" disabled=move || is_busy.get() || !is_ready.get()>
                {button}
            </button>
        </form>
    }
    .into_any()
}
