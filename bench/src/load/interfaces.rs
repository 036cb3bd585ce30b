//! The everyday requests of each interface. A page is timed to its last byte, without a browser's drawing.

use super::{Figures, shops::SUPERVISOR};
use crate::{
    site::{Chat, POLICY_QUESTIONS, Purchase, Site},
    times::Times,
};
use anyhow::{Context, Result, ensure};
use reqwest::Method;
use serde_json::{Value, json};

const QUESTION: &str = POLICY_QUESTIONS[0];

struct Stopwatch<'a> {
    site: &'a Site,
    purchase: Purchase,
    repeats: usize,
    figures: Figures,
}

pub async fn measure(site: &Site, repeats: usize) -> Result<Figures> {
    let mut watch = Stopwatch { site, purchase: Purchase::of_customer(0).remove(0), repeats, figures: Vec::new() };
    let server = site.serve().await?;
    watch.browser().await?;
    watch.api().await?;
    server.kill().await?;
    watch.command_line().await?;
    watch.mcp().await?;
    Ok(watch.figures)
}

impl Stopwatch<'_> {
    async fn time<T>(&mut self, name: &'static str, work: impl AsyncFnMut() -> Result<T>) -> Result<()> {
        self.figures.push((name, Times::of(self.repeats, work).await.context(name)?.median()));
        Ok(())
    }

    async fn browser(&mut self) -> Result<()> {
        let (order, status) = (self.purchase.order.clone(), self.purchase.status_question());
        let customer = self.site.customer(&self.purchase.customer).await?;
        let supervisor = self.site.supervisor(SUPERVISOR).await?;
        let mut chat = Chat::open(&customer).await?;
        self.time("browser: order status", async || chat.say(&status).await).await?;
        self.time("browser: policy answer", async || chat.say(QUESTION).await).await?;
        for (name, browser, path) in [
            ("browser: chat page", &customer, "/"),
            ("browser: order page", &customer, &format!("/orders/{order}")),
            ("browser: policy page", &customer, "/policies/returns"),
            ("browser: approvals", &supervisor, "/staff/approvals"),
            ("browser: hand-overs", &supervisor, "/staff/hand-overs"),
            ("browser: to pay", &supervisor, "/staff/to-pay"),
            ("browser: orders", &supervisor, "/staff/orders"),
            ("browser: dashboard", &supervisor, "/staff/traces"),
            ("browser: policy editor", &supervisor, "/staff/policies"),
        ] {
            self.time(name, async || browser.page(path).await).await?;
        }
        for (name, search) in [("browser: order by number", &*order), ("browser: order by words", "no such words")] {
            let arguments = json!({ "search": search, "page": 0 });
            self.time(name, async || supervisor.call::<Value>("staff/orders", arguments.clone()).await).await?;
        }
        Ok(())
    }

    async fn api(&mut self) -> Result<()> {
        let api = self.site.api().await?;
        let opened =
            api.call(Method::POST, "conversations", Some(json!({ "customer_id": self.purchase.customer }))).await?;
        let messages = format!("conversations/{}/messages", opened["id"].as_str().context("no conversation")?);
        for (name, text) in [("API: order status", &*self.purchase.status_question()), ("API: policy answer", QUESTION)]
        {
            self.time(name, async || {
                let reply = api.call(Method::POST, &messages, Some(json!({ "text": text }))).await?;
                ensure!(reply["status"] == "answered", "{reply}");
                Ok(())
            })
            .await?;
        }
        self.time("API: approvals", async || api.call(Method::GET, "approvals", None).await).await?;
        let mut added = 0;
        self.time("API: add an order", async || {
            added += 1;
            let order = json!({
                "order_id": format!("API-{added}"),
                "customer": { "id": "from-the-api" },
                "paid_minor": 49_900,
                "items": [{ "name": "Mug" }],
            });
            api.call(Method::PUT, "orders", Some(json!({ "orders": [order] }))).await
        })
        .await
    }

    async fn command_line(&mut self) -> Result<()> {
        let (site, customer, status) = (self.site, self.purchase.customer.clone(), self.purchase.status_question());
        for (name, args) in [
            ("CLI: ask, order status", &["ask", "--as", &customer, &status][..]),
            ("CLI: ask, policy answer", &["ask", "--as", &customer, QUESTION]),
            ("CLI: policies search", &["policies", "search", QUESTION]),
            ("CLI: refunds list", &["refunds", "list", "--json"]),
        ] {
            self.time(name, async || site.run(args).await).await?;
        }
        Ok(())
    }

    async fn mcp(&mut self) -> Result<()> {
        let (site, Purchase { customer, order, .. }) = (self.site, self.purchase.clone());
        self.time("MCP: start", async || site.mcp(&customer).await).await?;
        let mut mcp = site.mcp(&customer).await?;
        for (name, tool, arguments) in [
            ("MCP: get_order", "get_order", json!({ "order_id": order })),
            ("MCP: search_policies", "search_policies", json!({ "query": QUESTION })),
            ("MCP: propose_refund", "propose_refund", json!({ "order_id": order, "reason": "damaged" })),
        ] {
            self.time(name, async || mcp.call(tool, &arguments).await).await?;
        }
        Ok(())
    }
}
