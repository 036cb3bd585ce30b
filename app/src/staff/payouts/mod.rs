//! Approved refunds on their way to being paid.

mod entry;
mod pause;

use super::keep_fresh;
use crate::{
    browser,
    error::PageError,
    paths,
    ui::{Empty, Icon, Interactive, Loaded, PageHead, Submission, SubmissionError},
};
use domain::{
    ids::RefundId,
    payouts::{PayoutAction, PayoutBoard, PayoutEntry},
};
use leptos::{prelude::*, server_fn::codec::Json};

#[server(prefix = "/api/staff", endpoint = "payouts", input = Json)]
async fn load_board() -> Result<PayoutBoard, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    Ok(desk.payouts(&staff).await?)
}

#[server(prefix = "/api/staff", endpoint = "act-on-payout", input = Json)]
async fn act_on_payout(refund: RefundId, action: PayoutAction) -> Result<PayoutBoard, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    desk.act_on_payout(&staff, &refund, action).await?;
    Ok(desk.payouts(&staff).await?)
}

#[server(prefix = "/api/staff", endpoint = "resume-payouts", input = Json)]
async fn resume_payouts() -> Result<PayoutBoard, PageError> {
    let (desk, staff) = crate::caller::staff().await?;
    desk.resume_payouts(&staff).await?;
    Ok(desk.payouts(&staff).await?)
}

#[component]
pub fn PayoutsPage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_board());
    view! {
        <PageHead title="To pay" about="Approved refunds. A customer is told that theirs is issued only once it is paid.">
            <a class="button" rel="external" href=paths::REFUNDS_CSV>"Download refunds as CSV"</a>
        </PageHead>
        <Loaded resource let(first)><Payouts first /></Loaded>
    }
}

#[derive(Clone, Copy)]
struct Board {
    lists: RwSignal<PayoutBoard>,
    /// What this page last did.
    news: RwSignal<Option<String>>,
    /// One for the whole page: the live list may drop an entry before the answer about it arrives.
    acting: Submission,
}

impl Board {
    fn run(self, call: impl Future<Output = Result<PayoutBoard, PageError>> + 'static, news: String) {
        let call = async move {
            let answer = call.await;
            browser::focus("#outcome");
            answer
        };
        self.news.set(None);
        self.acting.run(call, move |lists| {
            self.lists.set(lists);
            self.news.set(Some(news));
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Troubled,
    ByHand,
    UnderWay,
    Paid,
}

impl List {
    fn title(self) -> &'static str {
        match self {
            Self::Troubled => "Failed or stuck",
            Self::ByHand => "Pay by hand",
            Self::UnderWay => "With the payment provider",
            Self::Paid => "Recently paid",
        }
    }

    fn of(self, board: &PayoutBoard) -> &[PayoutEntry] {
        match self {
            Self::Troubled => &board.troubled,
            Self::ByHand => &board.by_hand,
            Self::UnderWay => &board.under_way,
            Self::Paid => &board.paid,
        }
    }
}

#[component]
fn Payouts(first: PayoutBoard) -> impl IntoView {
    let board = Board { lists: RwSignal::new(first), news: RwSignal::new(None), acting: Submission::default() };
    keep_fresh(load_board, move |latest| board.lists.set(latest));
    let pause = Memo::new(move |_| board.lists.read().pause.clone());
    let is_idle = move || [List::Troubled, List::ByHand].iter().all(|list| list.of(&board.lists.read()).is_empty());
    view! {
        <div class="outcome payout-news" id="outcome" role="status" tabindex="-1">
            {move || board.news.get().map(|news| view! { <p class="notice accent">{news}</p> })}
            <SubmissionError of=board.acting />
        </div>
        <Interactive>
            <div class="stack loose">
                {move || pause.get().map(|pause| pause::view(board, pause))}
                <div class="card" hidden=move || !is_idle()>
                    <Empty icon=Icon::Check title="Nothing for you to pay">"Refunds appear here once they are approved."</Empty>
                </div>
                {[List::Troubled, List::ByHand, List::UnderWay, List::Paid].map(|list| section(board, list)).into_iter().collect_view()}
            </div>
        </Interactive>
    }
}

fn section(board: Board, list: List) -> AnyView {
    view! {
        <section class="stack tight" aria-label=list.title() hidden=move || list.of(&board.lists.read()).is_empty()>
            <h2>{list.title()}</h2>
            <ul class="card flush plain-list payouts">
                <For
                    each=move || list.of(&board.lists.read()).to_vec()
                    key=|entry| entry.refund.clone()
                    children=move |first| entry::view(board, list, first)
                />
            </ul>
        </section>
    }
    .into_any()
}
