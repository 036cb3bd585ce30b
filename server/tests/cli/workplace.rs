use crate::stand_in::StandIn;
use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};
use tempfile::TempDir;
use tokio::runtime::Runtime;

/// An empty folder to run commands in, and an Ollama of its own.
pub struct Workplace {
    pub ollama: StandIn,
    pub runtime: Runtime,
    /// For every command.
    pub env: HashMap<&'static str, String>,
    folder: TempDir,
}

impl Workplace {
    pub fn new() -> Self {
        let runtime = Runtime::new().unwrap();
        Self {
            ollama: runtime.block_on(StandIn::start()),
            runtime,
            env: HashMap::new(),
            folder: TempDir::new().unwrap(),
        }
    }

    /// With a demo shop in the folder `shop`.
    pub fn with_demo_shop() -> Self {
        let (place, models) = (Self::new(), StandIn::settings());
        place.succeed(&[
            "init",
            "--demo",
            "--chooser",
            &models.chooser,
            "--writer",
            &models.writer,
            "--embedder",
            &models.embedder,
        ]);
        place
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "{relative} does not hold {old:?}");
        fs::write(self.path(relative), text.replace(old, new)).unwrap();
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartwise"));
        command.args(args).current_dir(self.folder.path()).stdin(Stdio::null()).env_clear();
        command.env("CARTWISE_SHOP", "shop").env("OLLAMA_HOST", self.ollama.host().to_string());
        command.env("HF_ENDPOINT", self.ollama.host().to_string());
        // Shared by all tests, so that the router is trained once.
        command.env("CARTWISE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli-cache"));
        command.envs(&self.env);
        command
    }

    /// Gives standard output.
    pub fn succeed(&self, args: &[&str]) -> String {
        stdout(&self.command(args).assert().success())
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.succeed(args)).unwrap()
    }

    /// Asserts the exit code, that nothing went to standard output, and that the error holds each of `words`.
    pub fn fail(&self, args: &[&str], code: i32, words: &[&str]) {
        assert_says(&stderr(&self.command(args).assert().code(code).stdout("")), words);
    }
}

pub fn stdout(ran: &Assert) -> String {
    String::from_utf8(ran.get_output().stdout.clone()).unwrap()
}

pub fn stderr(ran: &Assert) -> String {
    String::from_utf8(ran.get_output().stderr.clone()).unwrap()
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for words in words {
        assert!(text.contains(words), "{words:?} is not in:\n{text}");
    }
}
