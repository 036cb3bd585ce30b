use crate::{
    stand_in::{Endpoint, Script},
    workplace::{Workplace, assert_says},
};
use reqwest::header::HeaderMap;
use std::{
    io::{BufRead, BufReader, Read},
    net::TcpListener,
    process::{Child, Command, Stdio},
};

/// `serve` or `demo` on a free port. It is killed if its test fails first.
pub struct Server {
    process: Child,
    url: Option<String>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Server {
    pub fn start(place: &Workplace, args: &[&str]) -> Self {
        Self::start_with(place, args, &[])
    }

    pub fn start_with(place: &Workplace, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = place.command(&[args, &["--listen", "127.0.0.1:0"]].concat());
        command.envs(variables.iter().copied()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { process: command.spawn().unwrap(), url: None }
    }

    /// Waits for the printed address.
    pub fn url(&mut self) -> String {
        if self.url.is_none() {
            let mut line = String::new();
            BufReader::new(self.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
            self.url = line.split_whitespace().find(|word| word.starts_with("http://")).map(String::from);
        }
        self.url.clone().unwrap_or_else(|| panic!("no address was printed: {}", self.log()))
    }

    pub fn get(&mut self, place: &Workplace, path: &str, headers: &[(&str, &str)]) -> Answer {
        let client = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build().unwrap();
        let request = client.get(self.url() + path);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        place.runtime.block_on(async {
            let response = request.send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Answer { status, headers, body: response.text().await.unwrap() }
        })
    }

    pub fn health(&mut self, place: &Workplace) -> u16 {
        self.get(place, "/healthz", &[]).status
    }

    /// Asserts a clean exit, and gives standard error.
    pub fn stop_with(mut self, signal: &str) -> String {
        let kill = Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", self.process.id())).status();
        assert!(kill.unwrap().success());
        let log = self.log();
        assert!(self.process.wait().unwrap().success(), "{log}");
        log
    }

    fn log(&mut self) -> String {
        let mut log = String::new();
        self.process.stderr.as_mut().unwrap().read_to_string(&mut log).unwrap();
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn serve_starts_with_ollama_down_and_stops_at_ctrl_c_and_at_sigterm() {
    let place = Workplace::with_demo_shop();
    place.ollama.go_down();
    for signal in ["INT", "TERM"] {
        let mut server = Server::start(&place, &["serve"]);
        assert_eq!(server.health(&place), 200);
        server.stop_with(signal);
    }
}

#[test]
fn a_port_in_use_is_reported_before_anything_else_is_done() {
    let (place, taken) = (Workplace::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap().to_string();
    for command in ["serve", "demo"] {
        place.fail(&[command, "--listen", &address], 1, &[&address, "already in use", "--listen"]);
    }
    assert!(!place.path("shop").exists());
}

#[test]
fn the_demo_refuses_a_public_address_and_a_real_shop() {
    let place = Workplace::new();
    place.fail(&["demo", "--listen", "0.0.0.0:0"], 1, &["loopback"]);
    place.succeed(&["init"]);
    place.fail(&["demo", "--listen", "127.0.0.1:0"], 1, &["a real shop"]);
}

#[test]
fn the_demo_falls_back_to_the_small_set_says_so_and_reopens_with_it() {
    let place = Workplace::new();
    place.ollama.remove_model("embeddinggemma");
    place.ollama.script(Endpoint::Pull, Script::new().error("pull model manifest: dial tcp: no such host"));
    let mut first = Server::start(&place, &["demo"]);
    assert_eq!(first.health(&place), 200);
    assert_says(&first.stop_with("INT"), &["library cannot be reached", "small set"]);
    assert_says(&place.read("shop/cartwise.toml"), &["cartwise-minilm"]);

    let mut second = Server::start(&place, &["demo"]);
    assert_eq!(second.health(&place), 200);
    assert_eq!(place.ollama.requests(Endpoint::Pull).len(), 1);
}

#[test]
fn ctrl_c_stops_the_demo_in_the_middle_of_a_pull() {
    let place = Workplace::new();
    place.ollama.remove_model("embeddinggemma");
    place.ollama.script(Endpoint::Pull, Script::stall());
    let demo = Server::start(&place, &["demo"]);
    place.runtime.block_on(place.ollama.received(Endpoint::Pull, 1));
    demo.stop_with("INT");
    assert!(!place.path("shop").exists());
}

#[test]
fn the_demos_history_is_there_before_the_address_is_printed() {
    let place = Workplace::with_demo_shop();
    let mut demo = Server::start(&place, &["demo", "--history"]);
    assert_eq!(demo.health(&place), 200);
    assert_says(&place.succeed(&["traces", "export"]), &["get_order"]);
}
