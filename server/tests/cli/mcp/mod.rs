//! MCP over HTTP, on the wire. `end2end/mcp.spec.ts` has the official client, and standard input.

mod access;
mod refunds;

use crate::api::{Api, text};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

/// The first version without sessions.
const VERSION: &str = "2026-07-28";

struct Client<'a> {
    api: &'a Api,
    key_id: String,
    key: String,
    capabilities: Value,
}

impl<'a> Client<'a> {
    fn of(api: &'a Api, customer: &str) -> Self {
        let (key_id, key) = api.new_key(&["--scope", "mcp", "--customer", customer]);
        Self { api, key_id, key, capabilities: json!({}) }
    }

    fn with_forms(self) -> Self {
        Self { capabilities: json!({ "elicitation": { "form": {} } }), ..self }
    }

    fn post(&self, message: Value) -> RequestBuilder {
        let request = self.api.at(Method::POST, "/mcp").bearer_auth(&self.key);
        request.header("accept", "application/json, text/event-stream").json(&message)
    }

    fn request(&self, method: &str, mut params: Value) -> RequestBuilder {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": VERSION,
            "io.modelcontextprotocol/clientCapabilities": self.capabilities,
            "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        });
        let name = params.get("name").or(params.get("uri")).map(text);
        let request = self.post(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let request = request.header("mcp-protocol-version", VERSION).header("mcp-method", method);
        name.into_iter().fold(request, |request, name| request.header("mcp-name", name))
    }

    /// Gives the result, or else the error.
    fn ask(&self, method: &str, params: Value) -> Value {
        let (_, body) = fetch(self.api, self.request(method, params));
        let json = body.lines().map(|line| line.trim_start_matches("data: ")).find(|line| line.starts_with('{'));
        let message: Value = serde_json::from_str(json.unwrap_or_else(|| panic!("no message in {body:?}"))).unwrap();
        message.get("result").unwrap_or(&message["error"]).clone()
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    fn result(&self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].clone()
    }

    #[track_caller]
    fn error(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        text(&result["content"][0]["text"])
    }
}

fn fetch(api: &Api, request: RequestBuilder) -> (u16, String) {
    api.place.runtime.block_on(async {
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    })
}

fn statuses(api: &Api) -> Vec<String> {
    let refunds = api.place.json(&["refunds", "list", "--json"]);
    refunds.as_array().unwrap().iter().map(|refund| text(&refund["status"])).collect()
}

fn damaged(order: &str) -> Value {
    json!({ "order_id": order, "reason": "damaged" })
}

#[test]
fn the_tools_and_their_schemas_change_only_on_purpose() {
    let api = Api::demo();
    insta::assert_json_snapshot!(Client::of(&api, "priya").ask("tools/list", json!({}))["tools"]);
}

#[test]
fn a_policy_is_read_without_its_comments_and_also_while_search_is_down() {
    let api = Api::demo();
    let client = Client::of(&api, "priya");
    let file =
        "---\nowner: accounts\n---\n\n# Gifts\n\n<!-- margin 40% -->\n\n## Wrapping\n\nIt is free.\n\nAsk for it.\n";
    std::fs::write(api.place.path("shop/policies/gift wrap.md"), file).unwrap();
    api.place.ollama.go_down();
    assert!(client.error("search_policies", json!({ "query": "Is wrapping free?" })).contains("read as resources"));

    let listed = client.ask("resources/list", json!({}))["resources"].clone();
    let uri = &listed.as_array().unwrap().iter().find(|it| it["name"] == "gift wrap").unwrap()["uri"];
    let read = |uri: &Value| client.ask("resources/read", json!({ "uri": uri }));
    assert_eq!(read(uri)["contents"][0]["text"], "# Gifts\n\n## Wrapping\n\nIt is free.\n\nAsk for it.");
    assert_eq!(read(&json!("cartwise://policies/../cartwise.toml"))["message"], "There is no such resource.");
}

#[test]
fn a_bad_argument_is_named_and_traced_and_makes_no_offer() {
    let api = Api::demo();
    let client = Client::of(&api, "arjun");
    let mistakes = [
        ("confirm", json!(true), "there is no \"confirm\""),
        ("amount_minor", json!(100), "use order_id, reason, amount, items"),
        ("reason", json!("because"), "unknown variant"),
        ("order_id", json!(" "), "`order_id` is empty"),
        ("order_id", json!("52\u{0}08"), "control characters"),
        ("items", json!({ "a": [1] }), "must be a string"),
        ("items", json!("x".repeat(2_001)), "over 2,000"),
    ];
    for (name, value, words) in &mistakes {
        let mut arguments = damaged("5208");
        arguments[name] = value.clone();
        let error = client.error("propose_refund", arguments);
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(client.call("approve_refund", json!({}))["message"], "There is no such tool.");
    assert!(statuses(&api).is_empty());
    assert_eq!(api.place.succeed(&["traces", "export"]).matches("bad arguments").count(), mistakes.len());
}
