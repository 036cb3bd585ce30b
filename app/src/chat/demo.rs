//! The demo's way of being somebody without signing in.

use super::calls::Demo;
use crate::{
    paths,
    ui::{Avatar, Icon},
};
use domain::inbox::CustomerName;
use leptos::prelude::*;

#[component]
pub fn DemoBar(demo: Demo) -> impl IntoView {
    let customers = demo.customers.into_iter().map(|CustomerName { id, name }| {
        let current = (demo.current.as_ref() == Some(&id)).then_some("true");
        view! { <button name="customer" value=id.to_string() aria-current=current>{name}</button> }
    });
    view! {
        <aside class="demo-bar" aria-label="Demo">
            <form class="demo-customers" method="post" action=paths::PICK_CUSTOMER_FORM>
                <span class="demo-label">"Demo. Chat as"</span>
                {customers.collect::<Vec<_>>()}
            </form>
            <form method="post" action=paths::PICK_SUPERVISOR_FORM>
                <button>"Supervisor"{Icon::Forward.view()}</button>
            </form>
        </aside>
    }
}

#[component]
pub fn SamplePicker(customers: Vec<CustomerName>) -> impl IntoView {
    let tiles = customers.into_iter().map(|CustomerName { id, name }| {
        view! {
            <button class="tile" name="customer" value=id.to_string()>
                <Avatar name=name.clone() />
                <strong class="tile-text">{name}</strong>
            </button>
        }
    });
    view! {
        <form class="stack tight" lang="en" method="post" action=paths::PICK_CUSTOMER_FORM>
            <h3 class="eyebrow">"To try a refund, be a sample customer"</h3>
            <div class="tiles narrow">{tiles.collect_view()}</div>
        </form>
    }
}
