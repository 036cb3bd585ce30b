//! Signing in is a plain form, which works before the WASM arrives and starts the console afresh.

use crate::{
    error::PageError,
    paths,
    ui::{Brand, Loaded, PageTitle},
};
use leptos::{prelude::*, server_fn::codec::Json};
use leptos_router::hooks::use_query_map;
use serde::{Deserialize, Serialize};

/// Travels in the address, as `problem`.
#[derive(Debug, Clone, Copy)]
pub enum SignInProblem {
    Wrong,
    TooManyTries,
}

impl SignInProblem {
    pub fn key(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::TooManyTries => "wait",
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Wrong => "That name and password do not match.",
            Self::TooManyTries => "Too many tries. Wait a few minutes, then try again.",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Door {
    shop_name: String,
    demo: bool,
}

#[server(prefix = "/api/visitor", endpoint = "door", input = Json)]
async fn load_door() -> Result<Door, PageError> {
    let caller = crate::caller::Caller::current()?;
    Ok(Door { shop_name: caller.desk.shop().settings.name.clone(), demo: caller.at_local_demo() })
}

#[component]
pub fn SignInPage() -> impl IntoView {
    let resource = Resource::new(|| (), |()| load_door());
    view! {
        <PageTitle text="Sign in · Cartwise Desk" />
        <main class="centered">
            <Loaded resource let(door)><SignInCard door /></Loaded>
        </main>
    }
}

#[component]
fn SignInCard(door: Door) -> impl IntoView {
    let query = use_query_map().get_untracked();
    let next = query.get("next").unwrap_or_default();
    let problem = [SignInProblem::Wrong, SignInProblem::TooManyTries]
        .into_iter()
        .find(|problem| query.get_str("problem") == Some(problem.key()));
    let demo = door.demo.then(|| {
        view! {
            <form class="stack tight" method="post" action=paths::PICK_SUPERVISOR_FORM>
                <input type="hidden" name="next" value=next.clone() />
                <button class="button primary">"Continue as the demo supervisor"</button>
                <p class="divider">"or with an account"</p>
            </form>
        }
    });
    view! {
        <div class="card sign-in stack">
            <Brand name=door.shop_name />
            <h1>"Sign in to the console"</h1>
            {demo}
            <form class="stack" method="post" action=paths::SIGN_IN_FORM>
                {problem.map(|problem| view! { <p class="notice danger" role="alert">{problem.words()}</p> })}
                <input type="hidden" name="next" value=next />
                <label class="field">
                    "Name"
                    <input name="name" autocomplete="username" autocapitalize="none" required />
                </label>
                <label class="field">
                    "Password"
                    <input name="password" type="password" autocomplete="current-password" required />
                </label>
                <button class="button" class:primary=!door.demo>"Sign in"</button>
            </form>
            <p class="muted small">"The shop's owner makes accounts with " <code class="nowrap">"cartwise staff add"</code> "."</p>
        </div>
    }
}
