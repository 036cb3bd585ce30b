//! Titles, headings and other fixtures of a page.

use super::{Failure, Icon};
use crate::error::PageError;
use domain::time::Moment;
use leptos::prelude::*;
use leptos_meta::Title;

/// The tab's title. Use this and not `Title`, which the server writes into the page unescaped.
#[component]
pub fn PageTitle(#[prop(into)] text: String) -> impl IntoView {
    let text = if cfg!(feature = "ssr") { text.replace('&', "&amp;").replace('<', "&lt;") } else { text };
    view! { <Title text /> }
}

/// A staff page's heading and title. Its children, such as filters and buttons, go beside the heading.
#[component]
pub fn PageHead(
    #[prop(into)] title: String,
    #[prop(optional)] about: Option<&'static str>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <PageTitle text=format!("{title} · Cartwise Desk") />
        <header class="page-head">
            <div>
                <h1>{title}</h1>
                {about.map(|about| view! { <p class="muted">{about}</p> })}
            </div>
            {children.map(|children| view! { <div class="row">{children()}</div> })}
        </header>
    }
}

#[component]
pub fn Brand(#[prop(into)] name: String) -> impl IntoView {
    view! {
        <div class="brand">
            <span class="brand-mark">{Icon::Bag.view()}</span>
            <span class="brand-name">{name}</span>
        </div>
    }
}

/// `2 Jan 2027, 14:05`
#[component]
pub fn Time(moment: Moment) -> impl IntoView {
    view! { <span class="nowrap">{format!("{}, {}", moment.day, moment.time)}</span> }
}

#[component]
pub fn NotFoundPage() -> impl IntoView {
    view! {
        <PageTitle text="Not found" />
        <main class="centered">
            <h1 class="visually-hidden">"Not found"</h1>
            <Failure error=PageError::NotFound("There is no page at this address.".into()) />
        </main>
    }
}
