//! Customers and supervisors at work, while the server is killed, Ollama fails and the payment provider hangs.
//!
//! The seed fixes what each of them does, each round's weather and when each kill comes. It cannot fix how the
//! operating system interleaves them.

pub mod audit;
mod customer;
pub mod evidence;
mod outcome;
mod supervisor;
mod weather;
mod witness;

pub use outcome::Outcome;

use crate::site::{Purchase, Rig, Site};
use anyhow::{Context, Result};
use audit::{Stage, audit};
use desk::payouts::Provider;
use evidence::Evidence;
use fastrand::Rng;
use futures::future::try_join_all;
use stand_ins::{
    ollama::StandIn,
    payments::{Fault, PaymentStandIn},
};
use std::time::{Duration, Instant};
use supervisor::Supervisor;
use tokio::time::{sleep, timeout};
use witness::Witness;

const SUPERVISORS: [&str; 2] = ["Day", "Night"];
const APPROVAL_LIMIT_RUPEES: i64 = 1_000;
/// Every round has this many accepted messages, however slow the machine.
const FEWEST_MESSAGES: usize = 8;
/// It then waits for up to this many more, unless everybody is stuck on a stalled model.
const MOST_FURTHER_MESSAGES: usize = 32;
const WAIT_FOR_FURTHER: Duration = Duration::from_millis(1_500);
const GIVE_UP_AFTER: Duration = Duration::from_secs(90);

#[derive(clap::Args)]
pub struct Args {
    /// How often to kill the server
    #[arg(long, default_value_t = 200, value_name = "N")]
    pub kills: usize,
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Customers who write at once
    #[arg(long, default_value_t = 12, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub customers: u16,
    /// Do not sit out a payment's 20 s timeout at the end. Hanging payments are then ended only by kills
    #[arg(long)]
    pub no_payment_timeout: bool,
}

struct World {
    site: Site,
    ollama: StandIn,
    provider: PaymentStandIn,
    /// By customer.
    purchases: Vec<Vec<Purchase>>,
    witness: Witness,
}

pub async fn run(rig: &Rig, args: &Args) -> Result<Outcome> {
    let world = World::make(rig, usize::from(args.customers) + 4 * args.kills).await?;
    let mut rng = Rng::with_seed(args.seed);
    let server = world.site.serve().await?;
    let mut staff = try_join_all(SUPERVISORS.map(|name| Supervisor::sign_in(&world, name, rng.fork()))).await?;
    server.kill().await?;

    let mut outcome = Outcome::new(args.seed);
    let places = usize::from(args.customers);
    let customers = try_join_all((0..places).map(|place| customer::come_and_go(&world, place, places, rng.fork())));
    let supervisors = try_join_all(staff.iter_mut().map(Supervisor::work));
    tokio::select! {
        failed = customers => drop(failed?),
        failed = supervisors => drop(failed?),
        done = world.kill_again_and_again(args.kills, &mut rng, &mut outcome) => done?,
    }
    if outcome.breaches.is_empty() {
        eprintln!("Letting the desk finish, with Ollama down");
        outcome.add(world.recover(&mut staff[0], !args.no_payment_timeout).await?, Stage::Settled);
    }
    drop(staff);
    outcome.panics = world.site.log()?.matches("panicked at").count();
    if !outcome.is_clean() {
        eprintln!("The shop and the server's log are kept in {}", world.site.keep().display());
    }
    Ok(outcome)
}

impl World {
    async fn make(rig: &Rig, customers: usize) -> Result<Self> {
        let (ollama, provider) = (StandIn::start().await, PaymentStandIn::start(Provider::Stripe).await);
        let site = Site::init(rig, ollama.host(), &StandIn::settings()).await?;
        let purchases: Vec<Vec<Purchase>> = (0..customers).map(Purchase::of_customer).collect();
        site.write_sample_policies()?;
        site.import(&[purchases.concat(), vec![weather::strangers_purchase()]].concat()).await?;
        site.prepare(&purchases[0][0].customer).await?;
        for name in SUPERVISORS {
            site.add_supervisor(name).await?;
        }
        site.set("models.timeout_seconds", 1)?;
        site.set("payouts.provider", "stripe")?;
        site.set("payouts.base_url", provider.url.as_str())?;
        site.set("refunds.approval_limit", APPROVAL_LIMIT_RUPEES)?;
        // At their defaults, these would soon leave no refund automatic.
        for limit in ["refunds.daily_limit", "refunds.customer_limit", "refunds.customer_max_orders"] {
            site.set(limit, 100_000_000)?;
        }
        Ok(Self { site, ollama, provider, purchases, witness: Witness::default() })
    }

    /// Stops at the first audit that finds a breach.
    async fn kill_again_and_again(&self, kills: usize, rng: &mut Rng, outcome: &mut Outcome) -> Result<()> {
        while outcome.kills < kills && outcome.breaches.is_empty() {
            weather::change(&self.ollama, &self.provider, rng);
            // Without the router, every message is at the chooser's mercy.
            self.site.set("router", rng.u8(..3) > 0)?;
            let (messages, moment) = (rng.usize(..=MOST_FURTHER_MESSAGES), Duration::from_micros(rng.u64(..20_000)));
            let server = self.site.serve().await?;
            timeout(GIVE_UP_AFTER, self.witness.accepts_more(FEWEST_MESSAGES))
                .await
                .context("the server takes nothing")?;
            _ = timeout(WAIT_FOR_FURTHER, self.witness.accepts_more(messages)).await;
            sleep(moment).await;
            server.kill().await?;
            outcome.kills += 1;
            // A copy, so that it is the next server that recovers the database.
            outcome.add(Evidence::gather(self, &self.site.copy()?).await?, Stage::MidWork);
            if outcome.kills.is_multiple_of(10) {
                eprintln!("{} kills, {} messages", outcome.kills, outcome.evidence.seen.accepted.len());
            }
        }
        Ok(())
    }

    /// Nobody writes any more. All that was accepted must now be answered or paid, without a model.
    async fn recover(&self, supervisor: &mut Supervisor<'_>, with_timeout: bool) -> Result<Evidence> {
        self.ollama.go_down();
        weather::clear(&self.provider);
        if with_timeout {
            self.provider.will(Fault::RecordThenHang);
        }
        let (server, start) = (self.site.serve().await?, Instant::now());
        while start.elapsed() < GIVE_UP_AFTER {
            supervisor.see_to_refunds(usize::MAX).await?;
            sleep(Duration::from_millis(500)).await;
            if audit(&Evidence::gather(self, &self.site).await?, Stage::Settled).is_empty() {
                break;
            }
        }
        server.kill().await?;
        Evidence::gather(self, &self.site).await
    }
}
