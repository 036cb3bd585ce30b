//! Refunds that wait for a supervisor, oldest first, and the decisions made so far.

mod card;
mod history;
mod shortcuts;

use super::keep_fresh;
use crate::{
    browser,
    error::PageError,
    ui::{Empty, Icon, Interactive, Loaded, PageHead},
};
use card::ApprovalCard;
use domain::{
    ids::RefundId,
    inbox::{Approval, Decided, Decision},
};
use history::{History, verdict};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Queue {
    waiting: Vec<Approval>,
    decided: Vec<Decided>,
}

#[server(prefix = "/api/staff", endpoint = "approvals", input = Json)]
async fn load_queue() -> Result<Queue, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(Queue { waiting: desk.approvals(&staff).await?, decided: desk.decisions(&staff).await? })
}

#[server(prefix = "/api/staff", endpoint = "decide", input = Json)]
async fn decide_refund(refund: RefundId, decision: Decision) -> Result<Decided, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.decide(&staff, &refund, decision).await?)
}

#[component]
pub fn ApprovalsPage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_queue());
    shortcuts::listen();
    view! {
        <PageHead title="Approvals" about="Refunds that customers have accepted and that need your yes. Oldest first.">
            <shortcuts::Legend />
        </PageHead>
        <Loaded resource let(queue)><Approvals first=queue /></Loaded>
    }
}

/// The cards on the screen. One that a colleague decides stays, showing their decision, until it is put away:
/// otherwise the next card's Approve would slide under a pointer that was aimed at this one.
#[derive(Clone, Copy)]
struct Board {
    queue: RwSignal<Queue>,
    cards: RwSignal<Vec<Approval>>,
    last_decision: RwSignal<Option<Decided>>,
}

impl Board {
    fn refresh(self, mut queue: Queue) {
        // The list may have been read just before this page's own decision.
        if let Some(decided) = &*self.last_decision.read_untracked() {
            queue.waiting.retain(|approval| approval.refund.id != decided.refund.id);
        }
        self.cards.update(|cards| {
            for approval in &queue.waiting {
                match cards.iter_mut().find(|card| card.refund.id == approval.refund.id) {
                    Some(card) => card.clone_from(approval),
                    None => cards.push(approval.clone()),
                }
            }
        });
        self.queue.set(queue);
    }

    fn is_waiting(self, refund: &RefundId) -> bool {
        self.queue.read().waiting.iter().any(|approval| approval.refund.id == *refund)
    }

    fn decision_on(self, refund: &RefundId) -> Option<Decided> {
        self.queue.read().decided.iter().find(|decided| decided.refund.id == *refund).cloned()
    }

    fn put_away_settled(self) {
        untrack(|| self.cards.write().retain(|card| self.is_waiting(&card.refund.id)));
        browser::focus("#outcome");
    }

    fn record(self, decided: Decided) {
        self.queue.write().waiting.retain(|approval| approval.refund.id != decided.refund.id);
        self.last_decision.set(Some(decided));
        self.put_away_settled();
    }
}

#[component]
fn Approvals(first: Queue) -> impl IntoView {
    let board = Board {
        cards: RwSignal::new(first.waiting.clone()),
        queue: RwSignal::new(first),
        last_decision: RwSignal::new(None),
    };
    keep_fresh(load_queue, move |queue| board.refresh(queue));
    let outcome = move || {
        let decided = board.last_decision.get()?;
        let news = format!("{} for {}: {}.", decided.refund.amount, decided.customer.name, verdict(&decided));
        Some(view! { <p class="notice accent">{news}</p> })
    };
    view! {
        <div class="stack">
            <div class="outcome" id="outcome" role="status" tabindex="-1">{outcome}</div>
            <Interactive>
                <For each=move || board.cards.get() key=|card| card.refund.id.clone() let(approval)>
                    <ApprovalCard board first=approval />
                </For>
            </Interactive>
            <Show when=move || board.queue.read().waiting.is_empty()>
                <div class="card">
                    <Empty icon=Icon::Check title="No refund is waiting">"New ones appear here as customers accept their offers."</Empty>
                </div>
            </Show>
        </div>
        <History decisions=Memo::new(move |_| board.queue.read().decided.clone()) />
    }
}
