use super::{
    EVALS,
    pace::use_pace,
    parts::{badge, each, link, nothing, notice, table, text},
    query_form::{QueryForm, select},
};
use crate::{
    error::PageError,
    paths::escaped,
    ui::{Empty, Icon, Loaded, PageHead},
};
use domain::scorecard::{FailedCase, Scorecard, Table, Tuning};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_location;

#[server(prefix = "/api/staff", endpoint = "evals", input = Json)]
async fn load_scorecard(query: String) -> Result<Option<Scorecard>, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let asked = leptos_router::location::RequestUrl::new(&format!("/?{query}")).parse().unwrap_or_default();
    let id = |key| asked.search_params().get_str(key).and_then(|id| id.parse().ok());
    Ok(desk.scorecard(&staff, id("run"), id("against")).await?)
}

#[component]
pub fn EvalsPage() -> impl IntoView {
    let (pace, search) = (use_pace(), use_location().search);
    let resource = Resource::new(move || (search.get(), pace.get()), |(query, _)| load_scorecard(query));
    let form = QueryForm::new(EVALS);
    view! {
        <PageHead title="Evals" about="pass^k is the chance that all k trials of a case pass." />
        <Loaded resource let(card)>{card.map_or_else(none_yet, |card| scorecard(card, form))}</Loaded>
    }
    .into_any()
}

fn none_yet() -> AnyView {
    view! {
        <div class="card">
            <Empty icon=Icon::Flask title="No evals yet">
                "Run " <code>"cartwise eval"</code> " for this shop, and its results appear here."
            </Empty>
        </div>
    }
    .into_any()
}

fn scorecard(card: Scorecard, form: QueryForm) -> AnyView {
    let fields = view! { {each(card.selects, select)} <button class="button">"Compare"</button> };
    view! {
        <div class="stack">
            {form.view("eval-choice", "Choose the runs", fields.into_any())}
            <div class="eval-tables">{vec![titled(card.by_kind), titled(card.measures)]}</div>
            {card.tuning.map_or_else(nothing, tuning)}
            <section class="card flush titled" aria-label="Failed cases">
                <div class="row"><h2>"Failed cases"</h2> {text("muted", card.verdict)}</div>
                {each(card.failed, failed_case)}
            </section>
            {titled(card.history)}
        </div>
    }
    .into_any()
}

fn tuning(tuning: Tuning) -> AnyView {
    let flipped = tuning.flipped.title.clone();
    view! {
        <section class="stack" aria-label="Tuned chooser">
            <div class="card stack tuning-head"><h2>"Tuned chooser"</h2> {text("muted", tuning.about)} {notice(tuning.verdict)}</div>
            <div class="eval-tables">{each(tuning.parts, titled)}</div>
            <details class="card flush titled flipped"><summary>{flipped}</summary> {table(tuning.flipped, str::to_owned)}</details>
        </section>
    }
    .into_any()
}

fn titled(figures: Table) -> AnyView {
    let title = figures.title.clone();
    view! { <section class="card flush titled"><h2>{title}</h2> {table(figures, |query| format!("{EVALS}?{query}"))}</section> }
        .into_any()
}

fn failed_case(case: FailedCase) -> AnyView {
    view! {
        <article class="failed-case">
            <div class="row"><h3>{case.title}</h3> {each(case.badges, badge)}</div>
            {each(case.failures, |failure| text("failure-line", failure))}
            {each(case.turns, |turn| link("trace-link", format!("{EVALS}/{}", escaped(turn.value)), turn.name))}
        </article>
    }
    .into_any()
}
