use super::table;
use crate::{
    console::{
        parts::{each, link, nothing},
        query_form::QueryForm,
    },
    error::PageError,
    paths::{self, escaped},
    ui::{Empty, Icon, Interactive, Loaded, PageHead, Submission, SubmissionError},
};
use domain::order_pages::{OrderAlert, OrderList};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_query_map;

#[server(prefix = "/api/staff", endpoint = "orders", input = Json)]
async fn load_orders(search: String, page: u32) -> Result<OrderList, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.search_orders(&staff, &search, page).await?)
}

#[server(prefix = "/api/staff", endpoint = "pause-automatic-refunds", input = Json)]
async fn pause_automatic_refunds(paused: bool) -> Result<(), PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.pause_automatic_refunds(&staff, paused).await?)
}

#[component]
pub fn OrdersPage() -> impl IntoView {
    let query = use_query_map();
    let search = move || query.read().get("q").unwrap_or_default();
    let page = move || query.read().get_str("page").and_then(|page| page.parse::<u32>().ok()).unwrap_or(0);
    let resource = Resource::new(move || (search(), page()), |(search, page)| load_orders(search, page));
    let fields = view! {
        <label class="field">"Order number, name, e-mail or phone"<input type="search" name="q" value=search /></label>
        <button class="button">"Search"</button>
    };
    let form = QueryForm::new(paths::ORDERS).view("one-field", "Search orders", fields.into_any());
    view! {
        <PageHead title="Orders">
            <a class="button primary" href=paths::IMPORT>"Import orders"</a>
        </PageHead>
        {form}
        <Loaded resource let(list)>{orders(list, untrack(search), untrack(page))}</Loaded>
    }
}

fn orders(list: OrderList, search: String, page: u32) -> AnyView {
    let alert = |OrderAlert { order, words }| {
        let open = link("", paths::order_record(&order), format!("Order {order}"));
        view! { <p class="notice warning">{open} ": " {words}</p> }.into_any()
    };
    let turn = |is_there: bool, page: u32, words: &str| match is_there {
        true => link("button", format!("{}?q={}&page={page}", paths::ORDERS, escaped(&search)), words.to_owned()),
        false => nothing(),
    };
    let found = match (list.rows.is_empty(), search.is_empty()) {
        (false, _) => table("Orders", list.rows, true),
        (true, is_whole_list) => {
            let title = if is_whole_list { "No orders yet" } else { "No order matches" };
            view! { <div class="card"><Empty icon=Icon::Parcel title /></div> }.into_any()
        }
    };
    view! {
        <div class="stack">
            {pause_switch(list.automatic_refunds_paused)}
            {each(list.alerts, alert)}
            {found}
            <div class="row">
                {turn(page > 0, page.saturating_sub(1), "Newer")}
                {turn(list.has_more, page.saturating_add(1), "Older")}
                <p class="muted small typed">{list.about_imports}</p>
            </div>
        </div>
    }
    .into_any()
}

fn pause_switch(is_paused: bool) -> AnyView {
    let (paused, turning) = (RwSignal::new(is_paused), Submission::default());
    let turn = move |_| {
        let wanted = !paused.get_untracked();
        turning.run(pause_automatic_refunds(wanted), move |()| paused.set(wanted));
    };
    let either =
        move |if_paused: &'static str, if_not: &'static str| move || if paused.get() { if_paused } else { if_not };
    view! {
        <div class=either("notice warning row spread", "notice row spread")>
            <span role="status">
                {either("Automatic refunds are paused. Every refund waits for a supervisor.", "Refunds within the shop's limits need no supervisor.")}
            </span>
            <Interactive>
                <button class="button small" on:click=turn>{either("Resume automatic refunds", "Pause automatic refunds")}</button>
            </Interactive>
        </div>
        <SubmissionError of=turning />
    }
    .into_any()
}
