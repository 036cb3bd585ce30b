use crate::{
    account::{CodePage, LinkPage, WidgetEntrance},
    chat::ChatPage,
    console::{DashboardPage, EvalsPage, PoliciesPage, RunPage},
    sources::{OrderPage, PolicyPage},
    staff::{
        ApprovalsPage, CasePage, HandOversPage, ImportPage, LinksPage, OrderRecordPage, OrdersPage, PayoutsPage,
        SignInPage, StaffLayout,
    },
    ui::{NotFoundPage, provide_hydrated},
};
use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    path,
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    provide_hydrated();
    view! {
        <Title text="Cartwise Desk" />
        <Router>
            <Routes fallback=NotFoundPage>
                <Route path=path!("/") view=ChatPage />
                <Route path=path!("/widget") view=ChatPage />
                <Route path=path!("/widget/enter") view=WidgetEntrance />
                <Route path=path!("/sign-in") view=CodePage />
                <Route path=path!("/enter") view=LinkPage />
                <Route path=path!("/orders/:id") view=OrderPage />
                <Route path=path!("/policies/:stem") view=PolicyPage />
                <Route path=path!("/staff/sign-in") view=SignInPage />
                <ParentRoute path=path!("/staff") view=StaffLayout>
                    <Route path=path!("approvals") view=ApprovalsPage />
                    <Route path=path!("hand-overs") view=HandOversPage />
                    <Route path=path!("hand-overs/:id") view=CasePage />
                    <Route path=path!("to-pay") view=PayoutsPage />
                    <Route path=path!("orders") view=OrdersPage />
                    <Route path=path!("orders/import") view=ImportPage />
                    <Route path=path!("orders/view") view=OrderRecordPage />
                    <Route path=path!("traces") view=DashboardPage />
                    <Route path=path!("traces/:id") view=|| view! { <RunPage of_eval=false /> } />
                    <Route path=path!("evals") view=EvalsPage />
                    <Route path=path!("evals/:id") view=|| view! { <RunPage of_eval=true /> } />
                    <Route path=path!("links") view=LinksPage />
                    <Route path=path!("policies") view=PoliciesPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
