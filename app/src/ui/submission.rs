use crate::error::PageError;
use leptos::{prelude::*, task::spawn_local};

/// Runs a form's calls to the server, one at a time, and remembers how the last one failed.
#[derive(Clone, Copy, Default)]
pub struct Submission {
    busy: RwSignal<bool>,
    error: RwSignal<Option<PageError>>,
}

impl Submission {
    pub fn busy(self) -> bool {
        self.busy.get()
    }

    /// Does nothing while an earlier call is on its way. `then` is skipped if the form has gone meanwhile.
    pub fn run<T>(self, call: impl Future<Output = Result<T, PageError>> + 'static, then: impl FnOnce(T) + 'static) {
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        self.error.set(None);
        spawn_local(async move {
            let result = call.await;
            if self.busy.is_disposed() {
                return;
            }
            self.busy.set(false);
            match result {
                Ok(value) => then(value),
                Err(error) => self.error.set(Some(error)),
            }
        });
    }

    pub fn forget_error(self) {
        self.error.set(None);
    }

    /// Shows what is wrong with the input, without asking the server.
    pub fn refuse(self, why: impl ToString) {
        self.error.set(Some(PageError::Invalid(why.to_string())));
    }
}

#[component]
pub fn SubmissionError(of: Submission) -> impl IntoView {
    move || of.error.get().map(|error| view! { <p class="notice danger" role="alert">{error.to_string()}</p> })
}
