//! `cartwise mcp`, spoken to over its standard streams.

use super::Site;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

pub struct Mcp {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    requests: u64,
}

impl Site {
    pub async fn mcp(&self, customer: &str) -> Result<Mcp> {
        let mut process = self.command(&["mcp", "--as", customer]).spawn()?;
        let lines = BufReader::new(process.stdout.take().context("no standard output")?).lines();
        let mut mcp = Mcp { process, lines, requests: 0 };
        let client = json!({ "name": "cartwise-bench", "version": env!("CARGO_PKG_VERSION") });
        mcp.request("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }))
            .await?;
        mcp.write(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await?;
        Ok(mcp)
    }
}

impl Mcp {
    pub async fn call(&mut self, tool: &str, arguments: &Value) -> Result<Value> {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments })).await
    }

    async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.requests += 1;
        self.write(json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params })).await?;
        while let Some(line) = self.lines.next_line().await? {
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == self.requests {
                ensure!(message["error"].is_null() && message["result"]["isError"] != true, "{method} failed: {line}");
                return Ok(message["result"].take());
            }
        }
        bail!("the MCP server ended")
    }

    async fn write(&mut self, message: Value) -> Result<()> {
        let input = self.process.stdin.as_mut().context("no standard input")?;
        Ok(input.write_all(format!("{message}\n").as_bytes()).await?)
    }
}
