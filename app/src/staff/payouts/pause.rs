//! What to do after a restore, and the way back to paying.

use super::{Board, resume_payouts};
use domain::payouts::Pause;
use leptos::{ev::SubmitEvent, prelude::*};

pub(super) fn view(board: Board, pause: Pause) -> AnyView {
    let since = pause.backup_made.map_or("the pause began".to_owned(), |made| format!("{}, {}", made.day, made.time));
    let resume = move |event: SubmitEvent| {
        event.prevent_default();
        board.run(resume_payouts(), "Payouts have resumed.".to_owned());
    };
    view! {
        <form class="card stack reconcile" on:submit=resume>
            <h2>"Payouts and automatic refunds are paused"</h2>
            <p class="notice warning">
                {format!("This shop was restored from a backup, and knows of no refund paid since {since}. Pay nothing until it does.")}
            </p>
            <ol class="stack tight">
                <li>"List the refunds paid since then, from your bank, UPI app and payment provider."</li>
                <li>"If one is under “Pay by hand” below, record it there. If it is under Approvals, approve it first."</li>
                <li>"If the desk sent it to the payment provider and it is listed below, the desk finds it by itself."</li>
                <li>"Record each of the others on its order, as already refunded elsewhere."</li>
            </ol>
            <label class="row"><input type="checkbox" required />"Every refund paid since then is recorded"</label>
            <div><button class="button primary">"Resume payouts"</button></div>
        </form>
    }
    .into_any()
}
