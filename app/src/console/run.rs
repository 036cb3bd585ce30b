//! One run: what was said, and a waterfall whose steps open.

use super::{
    EVALS, TRACES,
    correction::Correction,
    pace::use_pace,
    parts::{badge, bar, each, facts, hit, link, nothing, ruled, text, ticks},
};
use crate::{
    error::PageError,
    paths::{self, escaped},
    ui::{Loaded, PageHead},
};
use domain::runs::{Badge, Named, RunView, StepView, Tone};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_params_map;

#[server(prefix = "/api/staff", endpoint = "run", input = Json)]
async fn load_run(id: String, of_eval: bool) -> Result<RunView, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    let id = id.parse().map_err(|_| PageError::no_such("run"))?;
    Ok(if of_eval { desk.eval_run_view(&staff, &id).await? } else { desk.run_view(&staff, &id).await? })
}

#[component]
pub fn RunPage(of_eval: bool) -> impl IntoView {
    let (params, pace) = (use_params_map(), use_pace());
    let id = move || params.read().get("id").unwrap_or_default();
    let resource = Resource::new(move || (id(), pace.get()), move |(id, _)| load_run(id, of_eval));
    let (title, list, name) =
        if of_eval { ("A run of an eval", EVALS, "All evals") } else { ("A run", TRACES, "All runs") };
    view! {
        <PageHead title>{link("button", list.to_owned(), name.to_owned())}</PageHead>
        <Loaded resource let(run)>{whole(run)}</Loaded>
        {if of_eval { nothing() } else { view! { <Correction id=Signal::derive(id) /> }.into_any() }}
    }
    .into_any()
}

fn whole(run: RunView) -> AnyView {
    let mut links =
        each(run.neighbours, |turn| link("button small", format!("{TRACES}/{}", escaped(turn.value)), turn.name));
    links.extend(run.conversation.map(|id| link("button small", paths::case(&id), "Conversation".to_owned())));
    let said = |who: &'static str, words: String| {
        view! { <div><h2 class="eyebrow">{who}</h2> <p class="typed" lang=run.language.clone()>{words}</p></div> }
            .into_any()
    };
    let exchange = vec![said("Customer", run.message), said("Desk", run.reply)];
    view! {
        <div class="stack">
            <section class="card stack">
                <div class="row spread">
                    <div class="row">{each(run.badges, badge)} <code class="muted">{run.id.to_string()}</code></div>
                    <div class="row">{links}</div>
                </div>
                <div class="exchange">{exchange}</div>
                {facts(run.facts)}
            </section>
            <section class="card flush waterfall" style=ruled(&run.ticks) aria-label="Steps">
                <div class="step-line waterfall-head">
                    <h2>"Steps"</h2>
                    {ticks(run.ticks.clone())}
                    <span class="step-took">"Time"</span>
                    <span class="step-tokens">"Tokens"</span>
                </div>
                {each(run.steps, step)}
                <div class="step-line outcome-line">
                    <span class="step-name">"The customer saw the outcome"</span>
                    {bar(run.outcome_at, "3".to_owned(), "100%".to_owned())}
                </div>
            </section>
        </div>
    }
    .into_any()
}

fn step(step: StepView) -> AnyView {
    let troubled = step.problem.is_some();
    let mut name = vec![text("step-title", step.title)];
    name.extend(step.problem.as_ref().map(|problem| badge(Badge::new(&problem.name, Tone::Bad))));
    name.push(text("muted truncate", step.gist));
    let problem = step.problem.map_or_else(nothing, |problem| {
        view! { <p class="notice danger typed">{format!("{}: {}", problem.name, problem.value)}</p> }.into_any()
    });
    let block =
        |block: Named| view! { <div><h3 class="eyebrow">{block.name}</h3> <pre>{block.value}</pre></div> }.into_any();
    view! {
        <details class=format!("step {}{}", step.kind, if troubled { " troubled" } else { "" }) open=troubled>
            <summary class="step-line">
                <span class="step-name">{name}</span>
                {bar(step.starts_at, step.width, "100%".to_owned())}
                {text("step-took", step.took)}
                {text("step-tokens", step.tokens)}
            </summary>
            <div class="step-body stack">{problem} {facts(step.facts)} {each(step.texts, block)} {each(step.hits, hit)}</div>
        </details>
    }
    .into_any()
}
