//! `cartwise serve`, as a process that can be watched and killed.

use super::Site;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Child,
    sync::watch,
};

const LOG: &str = "server.log";

pub struct Server {
    process: Child,
    address: watch::Sender<Option<String>>,
}

impl Site {
    /// Returns once the server has said where it listens.
    pub async fn serve(&self) -> Result<Server> {
        let log = File::options().create(true).append(true).open(self.path(LOG))?;
        let mut process = self.command(&["serve", "--listen", "127.0.0.1:0"]).stderr(log).spawn()?;
        let mut lines = BufReader::new(process.stdout.as_mut().context("no standard output")?).lines();
        while let Some(line) = lines.next_line().await? {
            if let Some(address) = line.split_whitespace().find(|word| word.starts_with("http://")) {
                self.address.send_replace(Some(address.to_owned()));
                return Ok(Server { process, address: self.address.clone() });
            }
        }
        bail!("the server did not start: {}", self.log()?)
    }

    /// What every server of this shop has written to standard error.
    pub fn log(&self) -> Result<String> {
        Ok(fs::read_to_string(self.path(LOG))?)
    }
}

impl Server {
    /// With SIGKILL. It is an error if the server had already ended.
    pub async fn kill(mut self) -> Result<()> {
        if let Some(status) = self.process.try_wait()? {
            bail!("the server ended by itself ({status})");
        }
        self.address.send_replace(None);
        Ok(self.process.kill().await?)
    }

    pub fn processor_ms(&self) -> Result<f64> {
        let (pid, mut system) = (Pid::from_u32(self.id()?), System::new());
        let wanted = ProcessRefreshKind::nothing().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        Ok(system.process(pid).context("the server has ended")?.accumulated_cpu_time() as f64)
    }

    /// The most that was ever resident, which only Linux tells.
    pub fn peak_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id()?)).context("this needs Linux")?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.context("the server has ended")?.parse::<f64>()? * 1_024.0 / 1e6)
    }

    fn id(&self) -> Result<u32> {
        self.process.id().context("the server has ended")
    }
}
