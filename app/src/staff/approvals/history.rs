use crate::ui::{Empty, Icon, StatusBadge, Time};
use domain::{inbox::Decided, refund::Status};
use leptos::prelude::*;

/// `Approved by Asha`
pub fn verdict(decided: &Decided) -> String {
    match (&decided.by, decided.refund.status) {
        (None, _) | (_, Status::Withdrawn) => "Withdrawn because the order changed".to_owned(),
        (Some(by), Status::Declined) => format!("Declined by {by}"),
        (Some(by), _) => format!("Approved by {by}"),
    }
}

#[component]
pub fn History(decisions: Memo<Vec<Decided>>) -> impl IntoView {
    let table = move || {
        let rows: Vec<_> = decisions.get().into_iter().map(row).collect();
        if rows.is_empty() {
            return view! { <Empty icon=Icon::List title="No decisions yet">"Who decided what, and when, is kept here."</Empty> }.into_any();
        }
        view! {
            <table class="table decisions">
                <thead>
                    <tr><th>"Customer"</th><th class="number">"Amount"</th><th>"Decision"</th><th>"Status"</th><th>"When"</th></tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        }
        .into_any()
    };
    view! {
        <section class="stack tight" aria-labelledby="history">
            <h2 id="history">"History"</h2>
            <div class="card flush">{table}</div>
        </section>
    }
}

fn row(decided: Decided) -> impl IntoView {
    let verdict = verdict(&decided);
    let Decided { refund, customer, when, note, .. } = decided;
    view! {
        <tr>
            <td><strong>{customer.name}</strong><span class="muted">{format!(" · {}", refund.order.numbered())}</span></td>
            <td class="number">{refund.amount}</td>
            <td>{verdict}{note.map(|note| view! { <p class="muted typed" dir="auto">{note}</p> })}</td>
            <td><StatusBadge status=refund.status label=refund.status_label /></td>
            <td class="muted"><Time moment=when /></td>
        </tr>
    }
}
