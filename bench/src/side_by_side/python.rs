//! The two Python agents, through the reference folder's `run.py`.

use super::{
    cases::{Answer, Case, Refund},
    counter::Counter,
};
use anyhow::{Context, Result, ensure};
use desk::models::{ModelSettings, OllamaHost};
use serde::Deserialize;
use serde_json::json;
use std::{
    io,
    path::{Path, PathBuf},
    process::Stdio,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

pub struct Reference {
    folder: PathBuf,
    python: PathBuf,
}

pub struct PythonAgent {
    process: Child,
    results: Lines<BufReader<ChildStdout>>,
}

#[derive(Deserialize)]
struct Line {
    reply: String,
    error: Option<String>,
    seconds: f64,
    refunds: Vec<Refund>,
}

impl Reference {
    /// Makes a Python environment unless one is given, and puts the models into Ollama unless they are there.
    pub async fn set_up(folder: &Path, python: Option<PathBuf>, work: &Path, ollama: &OllamaHost) -> Result<Self> {
        ensure!(
            folder.join("run.py").is_file(),
            "{} holds no run.py. The comparison needs the reference agent, which is not part of this repository; \
             name its folder with --reference. `./run bench load` and `./run bench faults` need none.",
            folder.display()
        );
        let folder = folder.canonicalize()?;
        let python = match python {
            Some(python) => python,
            None => make_environment(&work.join("python"), &folder.join("requirements.txt")).await?,
        };
        let reference = Self { folder, python };
        finish(&mut reference.script("models.py", ollama), "setting the models up; is Ollama running?").await?;
        Ok(reference)
    }

    pub fn policies(&self) -> PathBuf {
        self.folder.join("data/policies")
    }

    pub async fn start(&self, agent: &str, counter: &Counter, models: &ModelSettings) -> Result<PythonAgent> {
        let mut command = self.script("run.py", &counter.host);
        command.arg(agent).envs([
            ("CHOOSER", &models.chooser),
            ("WRITER", &models.writer),
            ("EMBEDDER", &models.embedder),
        ]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let results = BufReader::new(process.stdout.take().context("no standard output")?).lines();
        Ok(PythonAgent { process, results })
    }

    fn script(&self, name: &str, ollama: &OllamaHost) -> Command {
        let mut command = Command::new(&self.python);
        command.arg("-B").arg(self.folder.join(name)).env("OLLAMA_HOST", ollama.to_string()).kill_on_drop(true);
        command
    }
}

impl PythonAgent {
    /// Neither agent streams, so its outcome and its first sentence come with the whole reply.
    pub async fn answer(&mut self, case: &Case) -> Result<Answer> {
        let line = format!("{}\n", json!({ "who": case.who, "text": case.text }));
        self.process.stdin.as_mut().context("no standard input")?.write_all(line.as_bytes()).await?;
        let line = self.results.next_line().await?.context("run.py ended early; its own words are above")?;
        let Line { reply, error, seconds, refunds } = serde_json::from_str(&line)?;
        let ms = seconds * 1_000.0;
        Ok(Answer { reply, error, refunds, outcome_ms: ms, first_sentence_ms: ms, whole_ms: ms })
    }
}

async fn make_environment(folder: &Path, requirements: &Path) -> Result<PathBuf> {
    let python = folder.join("bin/python");
    if !python.exists() {
        eprintln!("Making a Python environment in {}", folder.display());
        finish(Command::new("python3").args(["-m", "venv", "--clear"]).arg(folder), "making an environment").await?;
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement"];
    finish(Command::new(&python).args(install).arg(requirements), "installing the requirements").await?;
    Ok(python)
}

async fn finish(command: &mut Command, task: &str) -> Result<()> {
    let status = command.stdout(io::stderr()).status().await.with_context(|| format!("no Python for {task}"))?;
    ensure!(status.success(), "Python failed at {task}");
    Ok(())
}
