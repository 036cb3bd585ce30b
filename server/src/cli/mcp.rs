use super::{listen::stop_signal, with_desk};
use anyhow::Result;
use domain::ids::CustomerId;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The id of the customer for whom the tools act
    #[arg(long = "as", value_name = "CUSTOMER")]
    customer: CustomerId,
}

pub async fn run(shop: &Path, args: Args) -> Result<()> {
    let stop = stop_signal()?;
    with_desk(shop, async |desk| {
        let assistant = desk.assistant(desk.customer(&args.customer).await?);
        tokio::select! {
            served = crate::mcp::serve_stdio(assistant) => served,
            () = stop => Ok(()),
        }
    })
    .await
}
