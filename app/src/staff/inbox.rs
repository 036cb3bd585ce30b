//! The live counts that every staff page shares. Lists reload when they change.

use crate::{
    error::PageError,
    live::{Connection, follow},
    paths,
};
use domain::inbox::InboxCounts;
use leptos::{prelude::*, task::spawn_local};

#[derive(Clone, Copy)]
struct Inbox(RwSignal<Option<InboxCounts>>);

pub(super) fn follow_inbox() -> ReadSignal<Connection> {
    let counts = RwSignal::new(None);
    provide_context(Inbox(counts));
    follow(|| paths::INBOX_STREAM.to_owned(), move |latest| counts.set(Some(latest)))
}

/// `None` on the server, and in the browser until the stream has opened.
pub fn use_inbox_counts() -> ReadSignal<Option<InboxCounts>> {
    expect_context::<Inbox>().0.read_only()
}

/// Loads again whenever the inbox changes or `load` reads a signal that does, and drops an answer that a newer one overtook.
/// Unlike a resource it leaves the page in place, with whatever is half typed into it.
pub fn keep_fresh<T, F>(load: impl Fn() -> F + 'static, show: impl Fn(T) + Copy + 'static)
where
    F: Future<Output = Result<T, PageError>> + 'static,
{
    let counts = use_inbox_counts();
    let shown = StoredValue::new(0_u64);
    Effect::new(move |last_turn: Option<u64>| {
        let turn = last_turn.unwrap_or_default() + 1;
        if counts.read().is_some() {
            let loading = load();
            spawn_local(async move {
                // A failure is left to the stream: the frame says that it is down, and its reopening loads again.
                if let Ok(value) = loading.await
                    && shown.try_get_value().is_some_and(|shown| shown < turn)
                {
                    shown.set_value(turn);
                    show(value);
                }
            });
        }
        turn
    });
}
