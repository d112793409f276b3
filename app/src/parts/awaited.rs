//! The loading and failed states that every view has.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Icon;
use crate::calls::Failure;

/// Shows what a resource holds. While it loads again, what it held last stays.
pub fn awaited<T, View>(
    resource: Resource<Result<T, Failure>>,
    show: impl Fn(T) -> View + Copy + Send + Sync + 'static,
) -> impl IntoView
where
    T: Clone + Send + Sync + Serialize + DeserializeOwned + 'static,
    View: IntoView + 'static,
{
    let trouble = move |failure: Failure| {
        let way_on = match failure {
            Failure::Missing(_) => view! { <a class="button" href="/">"Go home"</a> }.into_any(),
            Failure::SignedOut => view! {
                <a class="button primary" href=crate::SIGN_IN_PATH target="_blank">"Sign in"</a>
                <button on:click=move |_| resource.refetch()>"Try again"</button>
            }
            .into_any(),
            _ => view! { <button on:click=move |_| resource.refetch()>"Try again"</button> }
                .into_any(),
        };
        failed(&failure, way_on)
    };
    view! {
        <Transition fallback=|| view! { <p class="empty waiting">"Loading…"</p> }>
            {move || resource.get().map(|fetched| match fetched {
                Ok(value) => untrack(|| show(value).into_any()),
                Err(failure) => trouble(failure),
            })}
        </Transition>
    }
}

/// Stands in for a view that could not be had.
pub fn failed(failure: &Failure, way_on: AnyView) -> AnyView {
    view! { <div class="empty" role="alert"><p>{failure.to_string()}</p>{way_on}</div> }.into_any()
}

/// Says what went wrong, while something has.
#[component]
pub fn Alert(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || {
        let message = message.get()?;
        Some(view! { <p class="banner problem" role="alert">{Icon::Problem.view()}{message}</p> })
    }
}
