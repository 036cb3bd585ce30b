use super::{
    TRACES,
    chart::runs_address,
    parts::{badge, each, link, text},
    query_form::{QueryForm, select},
};
use crate::{
    error::PageError,
    paths,
    ui::{Empty, Icon, Loaded},
};
use domain::runs::{RunList, RunRow};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_location;

#[server(prefix = "/api/staff", endpoint = "runs", input = Json)]
async fn load_runs(query: String) -> Result<RunList, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.run_list(&staff, &query.parse()?).await?)
}

#[component]
pub fn Runs(pace: RwSignal<u32>) -> impl IntoView {
    let search = use_location().search;
    let resource = Resource::new(move || (search.get(), pace.get()), |(query, _)| load_runs(query));
    let form = QueryForm::new(TRACES);
    view! {
        <section class="runs" id="runs" aria-label="Runs">
            <div class="card flush"><Loaded resource let(list)>{runs(list, form)}</Loaded></div>
        </section>
    }
}

fn runs(list: RunList, form: QueryForm) -> AnyView {
    let fields = view! {
        <label class="field search">
            "Search"
            <input type="search" name="q" maxlength="200" placeholder="Words, an order, a customer" value=list.search />
        </label>
        {each(list.selects, select)}
        {each(list.carried, |field| view! { <input type="hidden" name=field.name value=field.value /> }.into_any())}
        <button class="button">{Icon::Search.view()} "Search"</button>
    };
    let conditions =
        each(list.conditions, |condition| link("condition", runs_address(&condition.value), condition.name));
    let rows = if list.rows.is_empty() {
        view! { <Empty icon=Icon::Search title="No runs match">"Try a longer period, or fewer filters."</Empty> }
            .into_any()
    } else {
        let headings = ["When", "Message", "Outcome", "Decided by", "Steps", "Time"].to_vec();
        view! {
            <table class="table run-table">
                <thead><tr>{each(headings, |heading| view! { <th scope="col">{heading}</th> }.into_any())}</tr></thead>
                <tbody>{each(list.rows, row)}</tbody>
            </table>
        }
        .into_any()
    };
    view! {
        <div class="runs-head stack tight">
            <div class="row"><h2>"Runs"</h2> <span class="muted" role="status">{list.summary}</span></div>
            {form.view("run-filter", "Filter the runs", fields.into_any())}
            <div class="row conditions">{conditions}</div>
        </div>
        {rows}
        <div class="row pager">{each(list.pages, |page| link("button small", runs_address(&page.value), page.name))}</div>
    }
    .into_any()
}

fn row(run: RunRow) -> AnyView {
    let cells = vec![
        ("run-when", vec![text("", run.when), text("muted", run.customer)]),
        ("run-message", vec![link("", paths::run(&run.id), run.message)]),
        ("run-badges", each(run.badges, badge)),
        ("run-decider", vec![text("", run.decided_by)]),
        ("run-steps", vec![text("", run.steps.to_string())]),
        ("run-took", vec![text("", run.took)]),
    ];
    view! { <tr>{each(cells, |(class, content)| view! { <td class=class>{content}</td> }.into_any())}</tr> }.into_any()
}
