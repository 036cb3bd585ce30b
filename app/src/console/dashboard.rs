use super::{
    TRACES,
    chart::{chart, runs_address},
    pace::use_pace,
    parts::{each, flag, nothing, tab, text},
    query_form::QueryForm,
    run_list::Runs,
};
use crate::{
    error::PageError,
    ui::{Empty, Icon, Interactive, Loaded, PageHead, Submission, SubmissionError},
};
use domain::dashboard::{Dashboard, Filling, Tile};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_location;

#[server(prefix = "/api/staff", endpoint = "dashboard", input = Json)]
async fn load_dashboard(query: String) -> Result<Dashboard, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.dashboard(&staff, &query.parse()?).await?)
}

#[server(prefix = "/api/staff", endpoint = "fill_demo_history", input = Json)]
async fn fill_demo_history() -> Result<(), PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.fill_demo_history_for(&staff).await?)
}

#[component]
pub fn DashboardPage() -> impl IntoView {
    let (pace, search) = (use_pace(), use_location().search);
    // The rest of the filter concerns the list alone.
    let period = Memo::new(move |_| {
        let of_period = |field: &&str| ["period=", "from=", "to="].iter().any(|key| field.starts_with(key));
        search.read().split('&').filter(of_period).collect::<Vec<_>>().join("&")
    });
    let resource = Resource::new(move || (period.get(), pace.get()), |(query, _)| load_dashboard(query));
    let (dates, filling) = (QueryForm::new(TRACES), Submission::default());
    let fill = move || filling.run(fill_demo_history(), move |()| pace.update(|pace| *pace += 1));
    view! {
        <PageHead title="Traces" about="What the desk did, how well and how fast. Click a number or a bar for its runs.">
            <a class="button" href=runs_address("period=all&with=to_review")>"Review queue"</a>
            <a class="button" href=move || runs_address(&search.read())>{Icon::List.view()} "Runs"</a>
        </PageHead>
        <SubmissionError of=filling />
        <Loaded resource let(dashboard)>{overview(dashboard, dates, filling.busy(), fill)}</Loaded>
        <Runs pace />
    }
    .into_any()
}

fn overview(dashboard: Dashboard, dates: QueryForm, busy: bool, fill: impl Fn() + Send + 'static) -> AnyView {
    let periods = each(dashboard.periods, |period| {
        let current = period.name == dashboard.period;
        tab(format!("{TRACES}?{}", period.value), period.name, current)
    });
    let fields = view! {
        <input type="date" name="from" aria-label="First day" required value=dashboard.from />
        <span class="muted">"to"</span>
        <input type="date" name="to" aria-label="Last day" required value=dashboard.to />
        <button class="button">"Show"</button>
    };
    let figures = if dashboard.runs == 0 {
        view! {
            <div class="card">
                <Empty icon=Icon::Chart title="No runs in this period">
                    "Tool errors by tool, steps per run and the other charts appear with the first message."
                </Empty>
            </div>
        }
        .into_any()
    } else {
        view! {
            <div class="stats">{each(dashboard.tiles, tile)}</div>
            <div class="charts">{each(dashboard.charts, chart)}</div>
        }
        .into_any()
    };
    view! {
        <div class="stack">
            <div class="row spread">
                <nav class="tabs periods" aria-label="Period">{periods}</nav>
                {dates.view("dates", "Dates", fields.into_any())}
            </div>
            {each(dashboard.warnings, flag)}
            {dashboard.filling.map_or_else(nothing, |filling| offer_history(filling, busy, fill))}
            {figures}
        </div>
    }
    .into_any()
}

fn tile(tile: Tile) -> AnyView {
    let lines = vec![text("eyebrow", tile.label), text("stat-value", tile.value), text("muted small", tile.note)];
    view! { <a class="card stat" href=runs_address(&tile.query)>{lines}</a> }.into_any()
}

fn offer_history(Filling { done, total }: Filling, busy: bool, fill: impl Fn() + Send + 'static) -> AnyView {
    let words = if busy {
        format!("Running sample conversations on the real models: {done} of {total}…")
    } else {
        format!("This demo can run {} sample conversations on the real models.", total - done)
    };
    view! {
        <div class="notice accent row spread">
            <span role="status">{words}</span>
            <Interactive>
                <button class="button primary small" disabled=busy on:click=move |_| fill()>"Fill with history"</button>
            </Interactive>
        </div>
    }
    .into_any()
}
