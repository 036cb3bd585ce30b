use super::{
    terminal::{note, print, print_json},
    with_desk,
};
use anyhow::{Result, ensure};
use desk::{Desk, privacy::Erased, sign_in::Person};
use std::path::Path;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print all that is stored about a customer, as a JSON array with one entry for each of their records
    Export(Who),
    /// Erase a customer's details, conversations and traces. Orders and refunds keep their amounts
    Erase {
        #[command(flatten)]
        who: Who,
        /// Go ahead. Without this, the records are only named
        #[arg(long)]
        yes: bool,
    },
    /// Print a sign-in link, which works once within 24 hours
    Link(Who),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Who {
    /// An e-mail address, a phone number or a customer id
    customer: Option<String>,
    /// The customer of this order
    #[arg(long, value_name = "NUMBER")]
    order: Option<String>,
}

impl Who {
    fn person(&self) -> Person<'_> {
        match &self.order {
            Some(order) => Person::OfOrder(order),
            None => Person::Known(self.customer.as_deref().unwrap_or_default()),
        }
    }
}

pub async fn run(shop: &Path, command: Command) -> Result<()> {
    with_desk(shop, async |desk| match &command {
        Command::Export(who) => export(desk, who.person()).await,
        Command::Erase { who, yes } => erase(desk, who.person(), *yes).await,
        Command::Link(who) => {
            let link = desk.make_link(who.person()).await?;
            note(format!("Send this to {}. It works once, within 24 hours.", link.for_whom));
            print(link.url)
        }
    })
    .await
}

async fn export(desk: &Desk, person: Person<'_>) -> Result<()> {
    let mut records = Vec::new();
    for id in desk.records_of(person).await? {
        records.push(desk.export_customer(&id).await?);
    }
    print_json(&records)
}

async fn erase(desk: &Desk, person: Person<'_>, confirmed: bool) -> Result<()> {
    let records = desk.records_of(person).await?;
    let mut names = Vec::new();
    for id in &records {
        names.push(format!("{} ({id})", desk.customer(id).await?.name().unwrap_or("no name")));
    }
    let names = names.join(", ");
    ensure!(confirmed, "This would erase {names}, and cannot be undone. Add --yes to go ahead.");
    let Erased { conversations, orders_kept, refunds_kept } = desk.erase_customers(&records).await?;
    print(format!(
        "Erased {names}. Conversations deleted: {conversations}. \
         Kept without a name: orders {orders_kept}, refunds {refunds_kept}.\n\
         Earlier backups still hold their data, and importing their orders again brings their details back."
    ))
}
