use crate::{
    Customer, Desk, DeskError,
    store::{Connection, ROWS_PER_STATEMENT, built, columns::Columns},
    switches::{self, Switch},
};
use domain::{ids::CustomerId, inbox::CustomerName, rules::Holds};
use sqlx::QueryBuilder;
use std::collections::BTreeMap;

pub(crate) const GUEST_PREFIX: &str = "guest-";

impl Desk {
    pub async fn customer(&self, id: &CustomerId) -> Result<Customer, DeskError> {
        find(&mut *self.read().await?, id).await
    }

    /// A visitor who has not signed in. They have no orders, and can ask about policies or for a person.
    pub async fn new_guest(&self) -> Result<Customer, DeskError> {
        let mut tx = self.store.write().await?;
        let guest = add_guest(&mut tx).await?;
        tx.commit().await?;
        Ok(guest)
    }

    /// The customers that a demo's visitor can pick, in the order of their order numbers. A real shop has none.
    pub async fn sample_customers(&self) -> Result<Vec<CustomerName>, DeskError> {
        if !self.shop.settings.demo {
            return Ok(Vec::new());
        }
        let query = "SELECT c.id, c.name FROM customers c JOIN orders o ON o.customer_id = c.id
                     GROUP BY c.id, c.name ORDER BY MIN(o.id)";
        let rows = sqlx::query(query).fetch_all(self.store.reader()).await?;
        rows.iter().map(|row| Ok(Customer { id: row.word("id")?, name: row.word("name")? }.into())).collect()
    }
}

impl Customer {
    /// A visitor who has not signed in.
    pub fn is_guest(&self) -> bool {
        self.name.is_none() && self.id.as_str().starts_with(GUEST_PREFIX)
    }
}

impl From<Customer> for CustomerName {
    fn from(customer: Customer) -> Self {
        Self { id: customer.id, name: customer.name.unwrap_or_else(|| "Guest".to_owned()) }
    }
}

pub(crate) async fn find(db: &mut Connection, id: &CustomerId) -> Result<Customer, DeskError> {
    let name =
        sqlx::query_scalar("SELECT name FROM customers WHERE id = $1").bind(id.as_str()).fetch_optional(db).await?;
    let name = name.ok_or_else(|| DeskError::NotFound(format!("There is no customer `{id}`.")))?;
    Ok(Customer { id: id.clone(), name })
}

pub(crate) async fn holds(db: &mut Connection, id: &CustomerId) -> Result<Holds, DeskError> {
    let row = sqlx::query("SELECT always_review FROM customers WHERE id = $1").bind(id.as_str());
    let customer = row.fetch_one(&mut *db).await?.flag("always_review")?;
    Ok(Holds { shop: switches::is_on(db, Switch::AutomaticRefundsPaused).await?, customer })
}

pub(crate) async fn add(db: &mut Connection, id: &CustomerId, name: Option<&str>) -> Result<(), DeskError> {
    let query = "INSERT INTO customers (id, name) VALUES ($1, $2) ON CONFLICT (id) DO NOTHING";
    sqlx::query(query).bind(id.as_str()).bind(name).execute(db).await?;
    Ok(())
}

pub(crate) async fn add_guest(db: &mut Connection) -> Result<Customer, DeskError> {
    let id = format!("{GUEST_PREFIX}{}", uuid::Uuid::new_v4()).parse().expect("a UUID is a valid id");
    add(db, &id, None).await.map(|()| Customer { id, name: None })
}

/// What an import knows of a customer.
#[derive(Debug, Clone, Default)]
pub(crate) struct Contact {
    pub name: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
}

impl Contact {
    pub fn update(&mut self, later: Contact) {
        self.name = later.name.or(self.name.take());
        self.email = later.email.or(self.email.take());
        self.phone = later.phone.or(self.phone.take());
    }
}

/// Adds or updates customers. Only a guest has no name, so the id stands in until a name is known.
pub(crate) async fn put_contacts(db: &mut Connection, all: &BTreeMap<CustomerId, Contact>) -> Result<(), DeskError> {
    for chunk in all.iter().collect::<Vec<_>>().chunks(ROWS_PER_STATEMENT) {
        let mut query = QueryBuilder::new("INSERT INTO customers (id, name, email, phone) ");
        query.push_values(chunk, |mut row, (id, contact)| {
            let name = contact.name.as_deref().unwrap_or(id.as_str());
            row.push_bind(id.as_str()).push_bind(name).push_bind(&contact.email).push_bind(&contact.phone);
        });
        query.push(
            " ON CONFLICT (id) DO UPDATE SET name = COALESCE(NULLIF(excluded.name, excluded.id), customers.name),
                email = COALESCE(excluded.email, customers.email), phone = COALESCE(excluded.phone, customers.phone)",
        );
        built(query, db).execute(&mut *db).await?;
    }
    Ok(())
}
