//! What a page shows in place of its data: that it is loading, that there is none, or why it failed.

use super::Icon;
use crate::{error::PageError, paths};
use leptos::prelude::*;
use leptos_router::hooks::use_location;
use serde::{Serialize, de::DeserializeOwned};

/// Shows its children once the resource has a value, and keeps them up while it reloads.
///
/// `<Loaded resource let(approvals)>...</Loaded>`
#[component]
pub fn Loaded<T, F, V>(resource: Resource<Result<T, PageError>>, children: F) -> impl IntoView
where
    T: Clone + Send + Sync + Serialize + DeserializeOwned + 'static,
    F: Fn(T) -> V + Send + 'static,
    V: IntoView + 'static,
{
    let retry = Callback::new(move |()| resource.refetch());
    transition(Box::new(move || {
        resource.get().map(|loaded| match loaded {
            Ok(value) => children(value).into_any(),
            Err(error) => view! { <Failure error retry /> }.into_any(),
        })
    }))
}

/// Not generic, so that the WASM holds it once.
fn transition(content: Box<dyn Fn() -> Option<AnyView> + Send>) -> AnyView {
    view! { <Transition fallback=Loading>{content}</Transition> }.into_any()
}

#[component]
fn Loading() -> impl IntoView {
    view! {
        <div class="state loading" role="status">
            <span class="spinner"></span>
            "Loading…"
        </div>
    }
}

#[component]
pub fn Empty(
    #[prop(default = Icon::Inbox)] icon: Icon,
    title: &'static str,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="state empty">
            <span class="state-icon">{icon.view()}</span>
            <p class="state-title">{title}</p>
            {children.map(|children| view! { <p>{children()}</p> })}
        </div>
    }
}

/// The error, and the way on from it. On the server it also sets the page's status.
#[component]
pub fn Failure(error: PageError, #[prop(optional)] retry: Option<Callback<()>>) -> impl IntoView {
    #[cfg(feature = "ssr")]
    expect_context::<leptos_axum::ResponseOptions>().set_status(error.status());

    let here = use_location().pathname.get_untracked();
    let link = |href: String, words| view! { <a class="button" rel="external" href=href>{words}</a> }.into_any();
    let way_on = match retry.filter(|_| error.may_pass()) {
        Some(retry) => view! { <button class="button" on:click=move |_| retry.run(())>"Try again"</button> }.into_any(),
        None if error == PageError::StaffOnly => link(paths::sign_in(&here), "Sign in"),
        None if here.starts_with("/staff") => link(paths::APPROVALS.into(), "Go to approvals"),
        None => link("/".into(), "Go to the chat"),
    };
    let (icon, title) = match error {
        PageError::NotFound(_) => (Icon::Search, "Not found"),
        PageError::StaffOnly => (Icon::Person, "You are signed out"),
        _ => (Icon::Alert, "This did not load"),
    };
    view! {
        <div class="state failure" role="alert">
            <span class="state-icon">{icon.view()}</span>
            <p class="state-title">{title}</p>
            <p>{error.to_string()}</p>
            {way_on}
        </div>
    }
}
