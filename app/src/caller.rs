//! Who is asking. Every server function and event stream learns it here, from the server-side session.

use crate::error::PageError;
use axum::http::request::Parts;
use desk::{Customer, Desk, DeskError, Staff, access::StaffPass, sign_in::CustomerPass};
use domain::ids::CustomerId;
use leptos::prelude::use_context;
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

const CUSTOMER: &str = "customer";
const STAFF: &str = "staff";

#[derive(Serialize, Deserialize)]
enum CustomerClaim {
    Guest(CustomerId),
    Sample(CustomerId),
    SignedIn(CustomerPass),
}

#[derive(Serialize, Deserialize)]
enum StaffClaim {
    Account(StaffPass),
    DemoSupervisor,
}

/// The sender of one request. The server puts it in the request's extensions.
#[derive(Clone)]
pub struct Caller {
    pub desk: Desk,
    session: Session,
    /// Only then may roles be picked without signing in, and only then do picked roles count.
    at_local_demo: bool,
    /// The request comes from the widget on another site, where nobody is staff.
    framed: bool,
}

/// The first line of a staff server function.
pub async fn staff() -> Result<(Desk, Staff), PageError> {
    let caller = Caller::current()?;
    let staff = caller.staff().await?.ok_or(PageError::StaffOnly)?;
    Ok((caller.desk, staff))
}

/// The first line of a server function on a customer's own records.
pub async fn customer() -> Result<(Desk, Customer), PageError> {
    let caller = Caller::current()?;
    let customer = caller.known_customer().await?;
    Ok((caller.desk, customer))
}

impl Caller {
    pub fn new(desk: Desk, session: Session, at_local_demo: bool, framed: bool) -> Self {
        Self { desk, session, at_local_demo, framed }
    }

    pub fn current() -> Result<Self, PageError> {
        use_context::<Parts>().and_then(|request| request.extensions.get().cloned()).ok_or(PageError::Internal)
    }

    pub fn at_local_demo(&self) -> bool {
        self.at_local_demo
    }

    pub async fn staff(&self) -> Result<Option<Staff>, PageError> {
        Ok(match self.session.get(STAFF).await?.filter(|_| !self.framed) {
            Some(StaffClaim::Account(pass)) => self.desk.staff(&pass).await?,
            Some(StaffClaim::DemoSupervisor) if self.at_local_demo => self.desk.demo_supervisor(),
            _ => None,
        })
    }

    /// `None` for a visitor who has not written yet.
    pub async fn customer(&self) -> Result<Option<Customer>, PageError> {
        let id = match self.session.get(CUSTOMER).await? {
            Some(CustomerClaim::Guest(id)) => id,
            Some(CustomerClaim::Sample(id)) if self.at_local_demo => id,
            Some(CustomerClaim::SignedIn(pass)) => return Ok(self.desk.pass_holder(&pass).await?),
            _ => return Ok(None),
        };
        match self.desk.customer(&id).await {
            Err(DeskError::NotFound(_)) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    pub async fn known_customer(&self) -> Result<Customer, PageError> {
        let unknown =
            || PageError::NotFound("We could not find that for you. Please start again from the chat.".into());
        self.customer().await?.ok_or_else(unknown)
    }

    pub async fn customer_or_new_guest(&self) -> Result<Customer, PageError> {
        if let Some(customer) = self.customer().await? {
            return Ok(customer);
        }
        let guest = self.desk.new_guest().await?;
        self.claim(CUSTOMER, CustomerClaim::Guest(guest.id().clone())).await?;
        Ok(guest)
    }

    /// The customer's pass, while it is good.
    pub async fn customer_pass(&self) -> Result<Option<CustomerPass>, PageError> {
        let Some(CustomerClaim::SignedIn(pass)) = self.session.get(CUSTOMER).await? else { return Ok(None) };
        Ok(self.desk.pass_holder(&pass).await?.map(|_| pass))
    }

    pub async fn admit_customer(&self, pass: CustomerPass) -> Result<(), PageError> {
        if let Some(earlier) = self.customer().await? {
            self.desk.adopt_guest(&earlier, &pass).await?;
        }
        self.claim(CUSTOMER, CustomerClaim::SignedIn(pass)).await
    }

    pub async fn sign_customer_out(&self) -> Result<(), PageError> {
        self.give_up(CUSTOMER).await
    }

    pub async fn sign_in(&self, pass: StaffPass) -> Result<(), PageError> {
        self.claim(STAFF, StaffClaim::Account(pass)).await
    }

    pub async fn sign_out(&self) -> Result<(), PageError> {
        self.give_up(STAFF).await
    }

    pub async fn pick_customer(&self, id: CustomerId) -> Result<(), PageError> {
        if !self.at_local_demo || !self.desk.sample_customers().await?.iter().any(|sample| sample.id == id) {
            return Err(PageError::no_such("sample customer"));
        }
        self.claim(CUSTOMER, CustomerClaim::Sample(id)).await
    }

    pub async fn pick_supervisor(&self) -> Result<(), PageError> {
        if !self.at_local_demo {
            return Err(PageError::no_such("page"));
        }
        self.claim(STAFF, StaffClaim::DemoSupervisor).await
    }

    /// Reads the session again. A stream outlives its request, and the session may have ended since.
    pub async fn refresh(&self) -> Result<(), PageError> {
        Ok(self.session.load().await?)
    }

    async fn give_up(&self, role: &str) -> Result<(), PageError> {
        if self.session.remove_value(role).await?.is_some() {
            self.session.cycle_id().await?;
        }
        Ok(())
    }

    /// A new role gets a new session id, so that an id planted or seen earlier is worth nothing.
    async fn claim(&self, role: &str, claim: impl Serialize) -> Result<(), PageError> {
        self.session.cycle_id().await?;
        Ok(self.session.insert(role, claim).await?)
    }
}
