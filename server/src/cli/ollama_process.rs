//! The `ollama serve` that `demo` starts when none answers.

use super::terminal::note;
use anyhow::{Context, Result, bail};
use desk::models::{ModelError, Models, cache_dir};
use std::{fs::File, io::ErrorKind, process::Stdio, time::Duration};
use sysinfo::{Pid, ProcessesToUpdate, Signal, System};
use tokio::process::{Child, Command};

const START_ATTEMPTS: u32 = 600;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(100);
const TIME_TO_STOP: Duration = Duration::from_secs(10);

/// Holds a process only if this program started it.
#[derive(Default)]
pub struct OllamaProcess(Option<Child>);

impl OllamaProcess {
    pub async fn start_unless_one_answers(&mut self, models: &Models) -> Result<()> {
        match models.ollama_version().await {
            Err(ModelError::Unreachable { .. }) if models.host().is_local() && !models.host().is_several() => {}
            answered => return Ok(answered.map(drop)?),
        }
        let log_path = cache_dir().join("ollama.log");
        let log = std::fs::create_dir_all(cache_dir()).and_then(|()| File::create(&log_path));
        let log = log.with_context(|| format!("cannot write {}; set CARTWISE_CACHE", log_path.display()))?;
        let mut command = Command::new("ollama");
        // The address that we dial, so that an OLLAMA_HOST of 0.0.0.0 does not open the demo's Ollama to the network.
        command.arg("serve").env("OLLAMA_HOST", models.host().to_string());
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).kill_on_drop(true);
        let child = match command.spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "Ollama does not answer at {} and is not installed. Get it from https://ollama.com, or in a \
                 checkout use `./run demo`, which installs it.",
                models.host()
            ),
            spawned => self.0.insert(spawned.context("cannot start `ollama serve`")?),
        };
        note(format!("Started Ollama. Its log is {}", log_path.display()));

        for _ in 0..START_ATTEMPTS {
            match models.ollama_version().await {
                Err(ModelError::Unreachable { .. }) if child.try_wait()?.is_some() => break,
                Err(ModelError::Unreachable { .. }) => tokio::time::sleep(BETWEEN_ATTEMPTS).await,
                answered => return Ok(answered.map(drop)?),
            }
        }
        bail!("Ollama did not come up at {}. See {}.", models.host(), log_path.display())
    }

    /// Asks first: an Ollama that is killed outright leaves its model runners behind.
    pub async fn stop(self) {
        let Some(mut child) = self.0 else { return };
        if let Some(pid) = child.id().map(Pid::from_u32) {
            let mut system = System::new();
            system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
            system.process(pid).and_then(|process| process.kill_with(Signal::Term));
        }
        _ = tokio::time::timeout(TIME_TO_STOP, child.wait()).await;
    }
}
