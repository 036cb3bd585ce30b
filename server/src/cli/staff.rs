use super::{terminal::print, with_desk};
use anyhow::{Context, Result, ensure};
use std::{
    io::{self, BufRead, IsTerminal, Read},
    path::Path,
};

/// Far more than any password that the desk accepts, so that endless input is refused rather than read.
const MAX_LINE_BYTES: u64 = 64 * 1024;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add an account. The password is asked for, or read from the first line of standard input
    Add {
        /// The name to sign in with, which customers also see
        name: String,
    },
    /// Give an account a new password, read as `add` reads it, and end its sessions
    Password { name: String },
    /// Remove an account, and end its sessions
    Remove { name: String },
    /// Print the accounts' names
    List,
}

pub async fn run(shop: &Path, command: Command) -> Result<()> {
    with_desk(shop, async |desk| match command {
        Command::Add { name } => {
            desk.add_staff(&name, &read_password()?).await?;
            print(format!("Added {name}, who can now sign in at /staff/approvals."))
        }
        Command::Password { name } => {
            desk.set_staff_password(&name, &read_password()?).await?;
            print(format!("{name} has a new password, and is signed out everywhere."))
        }
        Command::Remove { name } => {
            desk.remove_staff(&name).await?;
            print(format!("Removed {name}, who is signed out everywhere."))
        }
        Command::List => desk.staff_names().await?.iter().try_for_each(print),
    })
    .await
}

fn read_password() -> Result<String> {
    if io::stdin().is_terminal() {
        let prompt = dialoguer::Password::new().with_prompt("Password");
        return Ok(prompt.with_confirmation("Again", "The two differ.").interact()?);
    }
    let line = io::stdin().lock().take(MAX_LINE_BYTES).lines().next().transpose();
    let password = line.context("cannot read the password from standard input")?.unwrap_or_default();
    ensure!(!password.is_empty(), "No password was given. Run this at a terminal, or pipe the password in.");
    Ok(password)
}
