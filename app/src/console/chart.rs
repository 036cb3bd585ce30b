//! Bars and columns. Each mark is a link to its runs.

use super::{
    TRACES,
    parts::{bar, each, ruled, table, text, ticks},
};
use domain::{
    dashboard::{Chart, Mark},
    runs::{Badge, Tone},
    scorecard::{Table, TableRow},
};
use leptos::prelude::*;

pub fn runs_address(query: &str) -> String {
    format!("{TRACES}?{query}#runs")
}

pub fn chart(chart: Chart) -> AnyView {
    let (title, note) = (chart.title.clone(), chart.note.clone());
    let body = if chart.marks.is_empty() {
        view! { <p class="chart-empty">{note}</p> }.into_any()
    } else {
        let as_table = table(table_of(&chart), runs_address);
        view! {
            <p class="muted small">{note}</p>
            {plot(chart)}
            <details class="chart-table"><summary>"As a table"</summary> {as_table}</details>
        }
        .into_any()
    };
    view! { <section class="card chart" aria-label=title.clone()><h2>{title.clone()}</h2> {body}</section> }.into_any()
}

fn plot(chart: Chart) -> AnyView {
    let upright = chart.upright;
    let style = ruled(&chart.ticks);
    let across = chart.headings.into_iter().next().filter(|_| upright).unwrap_or_default();
    let (half, mut position) = (chart.marks.len() / 2, 0);
    let marks = each(chart.marks, |drawn| {
        position += 1;
        mark(drawn, upright, position > half)
    });
    view! {
        <div class=if upright { "plot columns" } else { "plot bars" } style=style>
            {text("plot-unit", chart.unit)}
            {ticks(chart.ticks)}
            <div class="marks">{marks}</div>
            {text("plot-across", across)}
        </div>
    }
    .into_any()
}

/// Columns are too many to tab through; the table form has the same links.
fn mark(mark: Mark, upright: bool, late: bool) -> AnyView {
    let (zero, full) = ("0".to_owned(), "100%".to_owned());
    let spoken = upright.then(|| mark.hover.clone());
    let parts = if upright {
        vec![bar(zero, full, mark.size), text("mark-tick", mark.tick)]
    } else {
        vec![text("mark-label", mark.label), bar(zero, mark.size, full), text("mark-value", mark.value)]
    };
    view! {
        <a
            class=format!("mark {}{}", mark.tone.class(), if late { " late" } else { "" })
            href=runs_address(&mark.query)
            aria-label=spoken
            data-hover=mark.hover
            tabindex=if upright { "-1" } else { "0" }
        >
            {parts}
        </a>
    }
    .into_any()
}

fn table_of(chart: &Chart) -> Table {
    let rows = chart.marks.iter().map(|mark| TableRow {
        label: mark.label.clone(),
        query: Some(mark.query.clone()),
        cells: mark.cells.iter().map(|cell| Badge::new(cell, Tone::Plain)).collect(),
    });
    Table { title: format!("{}, as a table", chart.title), headings: chart.headings.clone(), rows: rows.collect() }
}
