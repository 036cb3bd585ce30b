//! Orders, refunds and people, drawn the same way for customers and for staff.

use domain::{
    chat::{OrderCard, RefundCard},
    refund::Status,
};
use leptos::prelude::*;

#[component]
pub fn StatusBadge(status: Status, label: String) -> impl IntoView {
    let class = match status {
        Status::Offered => "badge accent",
        Status::AwaitingApproval => "badge warning",
        Status::Approved => "badge info",
        Status::Issued => "badge success",
        Status::Withdrawn => "badge",
        Status::Declined | Status::Failed => "badge danger",
    };
    view! { <span class=class>{label}</span> }
}

/// A refund with its way from offer to paid. The children are the buttons of an offer.
#[component]
pub fn RefundProgress(
    refund: RefundCard,
    title: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let milestones = refund.progress.into_iter().map(|step| view! { <li class:reached=step.reached>{step.label}</li> });
    let name = format!("{title} {}", refund.amount);
    view! {
        <article class="card refund" data-status=refund.status.as_str() aria-label=name>
            <div class="row spread">
                <span class="eyebrow">{format!("{title} · {}", refund.order.numbered())}</span>
                <StatusBadge status=refund.status label=refund.status_label />
            </div>
            <div>
                <p class="amount">{refund.amount}</p>
                <p class="muted">{format!("{} · {}", refund.items, refund.reason)}</p>
            </div>
            <ol class="progress">{milestones.collect_view()}</ol>
            {children.map(|children| children())}
        </article>
    }
}

/// Refunds at a line each.
#[component]
pub fn RefundLines(refunds: Vec<RefundCard>) -> impl IntoView {
    let lines = refunds.into_iter().map(|refund| {
        view! {
            <li class="row spread">
                <span>{format!("{} · {}", refund.amount, refund.order.numbered())}</span>
                <StatusBadge status=refund.status label=refund.status_label />
            </li>
        }
    });
    view! { <ul class="plain-list stack tight">{lines.collect_view()}</ul> }
}

/// An order's items, what was paid, and its dates.
#[component]
pub fn OrderFacts(order: OrderCard, paid: String) -> impl IntoView {
    let items = order.items.into_iter().map(|item| {
        view! {
            <li>
                <span>{if item.quantity == 1 { item.name } else { format!("{} × {}", item.quantity, item.name) }}</span>
                {item.price.map(|price| view! { <span class="number nowrap">{price}</span> })}
            </li>
        }
    });
    let details = order.details.into_iter().map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> });
    view! {
        <ul class="plain-list items">
            {items.collect_view()}
            <li class="total"><span>{paid}</span><span class="number nowrap">{order.paid}</span></li>
        </ul>
        <dl class="facts">{details.collect_view()}</dl>
    }
}

#[component]
pub fn Avatar(name: String) -> impl IntoView {
    view! { <span class="avatar" aria-hidden="true">{name.chars().take(1).flat_map(char::to_uppercase).collect::<String>()}</span> }
}
