use super::inbox::{follow_inbox, use_inbox_counts};
use crate::{
    error::PageError,
    live::Connection,
    paths,
    ui::{Brand, Failure, Icon},
};
use domain::inbox::InboxCounts;
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use leptos_router::{components::Outlet, hooks::use_location};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frame {
    shop_name: String,
    staff_name: String,
    counts: InboxCounts,
}

#[server(prefix = "/api/staff", endpoint = "frame", input = Json)]
async fn load_frame() -> Result<Frame, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let counts = desk.inbox_counts(&staff).await?;
    Ok(Frame { shop_name: desk.shop().settings.name.clone(), staff_name: staff.name().to_owned(), counts })
}

#[component]
pub fn StaffLayout() -> impl IntoView {
    let connection = follow_inbox();
    let frame = Resource::new(|| (), |()| load_frame());
    let signed_out = RwSignal::new(false);
    Effect::new(move || match connection.get() {
        Connection::Open => signed_out.set(false),
        Connection::Refused => {
            spawn_local(async move { _ = signed_out.try_set(load_frame().await.err() == Some(PageError::StaffOnly)) });
        }
        _ => {}
    });
    view! {
        <div class="console">
            <a class="skip-link" href="#content" rel="external">"Skip to the page"</a>
            <header class="console-side">
                <Transition>{move || frame.get().and_then(Result::ok).map(|frame| view! { <Navigation frame /> })}</Transition>
            </header>
            <main class="console-page" id="content" tabindex="-1">
                <Show when=move || signed_out.get()>
                    <Failure error=PageError::StaffOnly />
                </Show>
                // Hidden and not removed, so that a half-written note survives signing in again in another tab.
                <div class="stack loose" hidden=signed_out>
                    <Show when=move || connection.get().is_down()>
                        <p class="notice warning" role="status">"Reconnecting… This page may be out of date."</p>
                    </Show>
                    <Outlet />
                </div>
            </main>
        </div>
    }
}

#[component]
fn Navigation(frame: Frame) -> impl IntoView {
    let live = use_inbox_counts();
    let counts = move || live.get().unwrap_or(frame.counts);
    view! {
        <Brand name=frame.shop_name />
        <nav class="console-nav" aria-label="Console">
            <Section path=paths::APPROVALS icon=Icon::Stamp name="Approvals" count=Signal::derive(move || counts().approvals) />
            <Section path="/staff/hand-overs" icon=Icon::Inbox name="Hand-overs" count=Signal::derive(move || counts().hand_overs) />
            <Section path="/staff/to-pay" icon=Icon::Banknote name="To pay" count=Signal::derive(move || counts().payouts) />
            <Section path=paths::ORDERS icon=Icon::Parcel name="Orders" />
            <Section path="/staff/traces" icon=Icon::Chart name="Traces" />
            <Section path="/staff/evals" icon=Icon::Flask name="Evals" />
            <Section path="/staff/policies" icon=Icon::Document name="Policies" />
            <Section path="/staff/links" icon=Icon::Person name="Links" />
        </nav>
        <div class="console-account">
            <span class="console-user">{Icon::Person.view()} <span class="truncate">{frame.staff_name}</span></span>
            <a class="button quiet square" href="/" aria-label="Open the chat" title="Open the chat">{Icon::Chat.view()}</a>
            <form method="post" action=paths::SIGN_OUT_FORM>
                <button class="button quiet square" aria-label="Sign out" title="Sign out">{Icon::Leave.view()}</button>
            </form>
        </div>
    }
}

#[component]
fn Section(
    path: &'static str,
    icon: Icon,
    name: &'static str,
    #[prop(into, default = 0.into())] count: Signal<u32>,
) -> impl IntoView {
    let here = use_location().pathname;
    view! {
        <a href=path aria-current=move || here.read().starts_with(path).then_some("page")>
            {icon.view()}
            <span>{name}</span>
            {move || (count.get() > 0).then(|| view! { <span class="count">{count.get()}</span> })}
        </a>
    }
}
