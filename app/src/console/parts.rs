//! Small views that several of these pages draw. Each returns `AnyView`, so that the WASM holds one list type.

use super::POLICIES;
use crate::paths::escaped;
use domain::{
    policy_page::Flag,
    runs::{Badge, HitView, Named, Tone},
    scorecard::Table,
};
use leptos::prelude::*;

pub fn each<T>(items: Vec<T>, view: impl FnMut(T) -> AnyView) -> Vec<AnyView> {
    items.into_iter().map(view).collect()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn text(class: &'static str, words: String) -> AnyView {
    view! { <span class=class>{words}</span> }.into_any()
}

pub fn link(class: &'static str, href: String, words: String) -> AnyView {
    view! { <a class=class href=href>{words}</a> }.into_any()
}

pub fn tab(href: String, words: String, current: bool) -> AnyView {
    view! { <a href=href aria-current=current.then_some("true")>{words}</a> }.into_any()
}

pub fn badge(badge: Badge) -> AnyView {
    view! { <span class=format!("badge {}", badge.tone.class())>{badge.label}</span> }.into_any()
}

pub fn notice(notice: Badge) -> AnyView {
    view! { <p class=format!("notice {}", notice.tone.class())>{notice.label}</p> }.into_any()
}

pub fn facts(facts: Vec<Named>) -> AnyView {
    let fact = |fact: Named| view! { <div><dt>{fact.name}</dt> <dd>{fact.value}</dd></div> }.into_any();
    view! { <dl class="fact-row">{each(facts, fact)}</dl> }.into_any()
}

pub fn policy_address(document: &str, paragraph: &str) -> String {
    format!("{POLICIES}?file={}#{}", escaped(document), escaped(paragraph))
}

pub fn flag(flag: Flag) -> AnyView {
    let open = link("", policy_address(&flag.document, &flag.paragraph), "Open the policy".to_owned());
    view! { <p class="notice warning">{flag.sentence} " " {open}</p> }.into_any()
}

pub fn hit(hit: HitView) -> AnyView {
    let verdict =
        if hit.answers { Badge::new("Answers", Tone::Good) } else { Badge::new("Does not answer", Tone::Quiet) };
    view! {
        <div class="hit">
            <div class="row">
                {link("", policy_address(&hit.document, &hit.id), hit.id)}
                {text("muted hit-heading", hit.heading)}
                {text("number", format!("score {}", hit.score))}
                {badge(verdict)}
            </div>
            <p class="typed">{hit.text}</p>
        </div>
    }
    .into_any()
}

/// `address` turns a row's query string into its link.
pub fn table(table: Table, address: fn(&str) -> String) -> AnyView {
    let headings = each(table.headings, |heading| view! { <th scope="col">{heading}</th> }.into_any());
    let rows = each(table.rows, |row| {
        let label = match row.query {
            Some(query) => link("", address(&query), row.label),
            None => text("", row.label),
        };
        let cells = each(row.cells, |cell| {
            view! { <td>{if cell.tone == Tone::Plain { text("", cell.label) } else { badge(cell) }}</td> }.into_any()
        });
        view! { <tr><th scope="row">{label}</th> {cells}</tr> }.into_any()
    });
    view! {
        <div class="table-scroll" tabindex="0" role="group" aria-label=table.title>
            <table class="table figures"><thead><tr>{headings}</tr></thead> <tbody>{rows}</tbody></table>
        </div>
    }
    .into_any()
}

/// An axis's labels, evenly spaced over its length.
pub fn ticks(ticks: Vec<String>) -> AnyView {
    let tick = |tick| view! { <span>{text("", tick)}</span> }.into_any();
    view! { <div class="ticks" aria-hidden="true">{each(ticks, tick)}</div> }.into_any()
}

/// The style that rules a track with a line at each tick.
pub fn ruled(ticks: &[String]) -> String {
    format!("--intervals:{}", ticks.len().saturating_sub(1))
}

pub fn bar(x: String, width: String, height: String) -> AnyView {
    view! { <svg class="bar" aria-hidden="true"><rect x=x width=width height=height rx="2" /></svg> }.into_any()
}
