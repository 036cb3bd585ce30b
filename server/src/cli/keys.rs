use super::{
    terminal::{note, print, print_json, print_table},
    with_desk,
};
use anyhow::Result;
use desk::{
    Desk,
    api::{KeyListing, Scope},
};
use domain::ids::CustomerId;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a key, and print it this once
    Create {
        /// What the key is for. Its decisions on refunds are recorded under this name
        name: String,
        /// What it may do: orders:write, chat, approvals:read, approvals:write or mcp. Repeat, or list with commas
        #[arg(long = "scope", value_name = "SCOPE", required = true, value_delimiter = ',')]
        scopes: Vec<Scope>,
        /// The id of the only customer for whom it speaks. `mcp` needs one
        #[arg(long, value_name = "ID")]
        customer: Option<CustomerId>,
    },
    /// List the keys, without their secrets
    List,
    /// End a key, along with its open streams
    Revoke {
        /// Its id, from `keys list`
        id: String,
    },
}

pub async fn run(shop: &Path, Args { command, json }: Args) -> Result<()> {
    with_desk(shop, async |desk| match command {
        Command::Create { name, scopes, customer } => create(desk, &name, &scopes, customer, json).await,
        Command::List if json => print_json(&desk.keys().await?),
        Command::List => list(desk, desk.keys().await?),
        Command::Revoke { id } => {
            let key = desk.revoke_key(&id).await?;
            if json { print_json(&key) } else { print(format!("Revoked {} ({}).", key.id, key.name)) }
        }
    })
    .await
}

async fn create(desk: &Desk, name: &str, scopes: &[Scope], customer: Option<CustomerId>, json: bool) -> Result<()> {
    let customer = match customer {
        Some(id) => Some(desk.customer(&id).await?),
        None => None,
    };
    let new = desk.create_key(name, scopes, customer.as_ref()).await?;
    if json {
        return print_json(&new);
    }
    note(format!("Made key {}. Keep it now: it cannot be shown again.", new.listing.id));
    print(new.key)
}

fn list(desk: &Desk, keys: Vec<KeyListing>) -> Result<()> {
    let day = |at| desk.clock().moment(at).day;
    let row = |key: KeyListing| {
        let scopes: Vec<String> = key.scopes.iter().map(Scope::to_string).collect();
        let customer = key.customer_id.map(|id| id.to_string()).unwrap_or_default();
        [key.id, key.name, scopes.join(","), customer, day(key.created_at), key.revoked_at.map(day).unwrap_or_default()]
    };
    print_table(["id", "name", "scopes", "customer", "made", "revoked"], keys.into_iter().map(row))
}
