use super::{Endpoint, Script, SharedState, embedding, script::Step};
use axum::{
    Json, Router,
    body::Body,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, head, post},
};
use serde_json::{Value, json};
use std::convert::Infallible;

const MODEL_BYTES: u64 = 1 << 20;

pub fn router(state: SharedState) -> Router {
    Router::new()
        .route("/api/version", get(async || Json(json!({ "version": "0.24.0" }))))
        .route("/api/tags", get(tags))
        .route("/api/show", post(show))
        .route("/api/blobs/{digest}", head(blob))
        .route("/api/chat", post(chat))
        .route("/api/embed", post(embed))
        .route("/api/pull", post(async |state, body| add_model(Endpoint::Pull, state, body).await))
        .route("/api/create", post(async |state, body| add_model(Endpoint::Create, state, body).await))
        .with_state(state)
}

async fn tags(State(state): State<SharedState>) -> Json<Value> {
    let digest = if state.borrow().has_other_builds { "another-build" } else { embedding::DIGEST };
    let listing = |name: &String| {
        let tag = if name.contains(':') { "" } else { ":latest" };
        json!({ "name": format!("{name}{tag}"), "digest": digest, "size": MODEL_BYTES })
    };
    Json(json!({ "models": state.borrow().models.iter().map(listing).collect::<Value>() }))
}

async fn show(State(state): State<SharedState>, Json(body): Json<Value>) -> Response {
    let (capabilities, modelfile) = match model_of(&body) {
        name if name.contains("functiongemma") || name == "stand-in-tuned" => {
            (json!(["completion", "tools"]), "RENDERER functiongemma\nPARSER functiongemma\n")
        }
        "stand-in-tools" => (json!(["completion", "tools"]), ""),
        name if name.contains("embed") || name.contains("minilm") => (json!(["embedding"]), ""),
        _ => (json!(["completion"]), ""),
    };
    let parameters = "stop                           \"<own_stop>\"\ntop_k                          64";
    let info = json!({ "capabilities": capabilities, "modelfile": modelfile, "parameters": parameters, "template": "{{ .Own }}" });
    play(&state, missing(&state, &body).unwrap_or_else(|| Script::new().line(info))).await
}

async fn blob(State(state): State<SharedState>) -> StatusCode {
    if state.borrow().holds_every_blob { StatusCode::OK } else { StatusCode::NOT_FOUND }
}

async fn chat(State(state): State<SharedState>, Json(body): Json<Value>) -> Response {
    if body["_debug_render_only"] == true {
        let turn = |it: &Value| format!("<{}>{}", it["role"].as_str().unwrap(), it["content"].as_str().unwrap());
        let turns: String = body["messages"].as_array().unwrap().iter().map(turn).collect();
        return Json(json!({ "_debug_info": { "rendered_template": turns + "<model>" } })).into_response();
    }
    let endpoint = match () {
        () if body["messages"] == json!([]) => Endpoint::Load,
        () if body["tools"].is_null() && body["format"].is_null() => Endpoint::Writer,
        () => Endpoint::Chooser,
    };
    let script = missing(&state, &body).or_else(|| receive(&state, endpoint, &body));
    play(&state, script.unwrap_or_else(|| Script::text(""))).await
}

async fn embed(State(state): State<SharedState>, Json(body): Json<Value>) -> Response {
    if let Some(script) = missing(&state, &body).or_else(|| receive(&state, Endpoint::Embed, &body)) {
        return play(&state, script).await;
    }
    #[derive(serde::Serialize)]
    struct Answer {
        embeddings: Vec<Vec<f32>>,
    }
    let texts = body["input"].as_array().unwrap().iter();
    Json(Answer { embeddings: texts.map(|text| embedding::embed(text.as_str().unwrap())).collect() }).into_response()
}

async fn add_model(endpoint: Endpoint, State(state): State<SharedState>, Json(body): Json<Value>) -> Response {
    let script = receive(&state, endpoint, &body).unwrap_or_else(|| {
        state.send_modify(|state| _ = state.models.insert(model_of(&body).to_owned()));
        Script::new()
            .line(json!({ "status": "pulling 0123456789ab", "total": MODEL_BYTES }))
            .line(json!({ "status": "pulling 0123456789ab", "total": MODEL_BYTES, "completed": MODEL_BYTES }))
            .line(json!({ "status": "success" }))
    });
    play(&state, script).await
}

fn model_of(body: &Value) -> &str {
    body["model"].as_str().or(body["name"].as_str()).unwrap()
}

fn missing(state: &SharedState, body: &Value) -> Option<Script> {
    let model = model_of(body);
    (!state.borrow().models.contains(model)).then(|| Script::status(404, &format!("model '{model}' not found")))
}

/// Records the request, and takes the next script for it.
fn receive(state: &SharedState, endpoint: Endpoint, body: &Value) -> Option<Script> {
    let mut script = None;
    state.send_modify(|state| {
        if let Some(improviser) = &mut state.improviser {
            script = improviser(endpoint, body);
            return;
        }
        state.requests.entry(endpoint).or_default().push(body.clone());
        script = state.scripts.entry(endpoint).or_default().pop_front();
    });
    script
}

async fn play(state: &SharedState, script: Script) -> Response {
    let open = OpenReply::new(state);
    if let Some(Step::Wait(gate)) = script.steps.front() {
        gate.opened().await;
    }
    let chunks = futures::stream::unfold((script.steps, open), async |(mut steps, open)| {
        loop {
            match steps.pop_front()? {
                Step::Send(bytes) => return Some((Ok::<_, Infallible>(bytes), (steps, open))),
                Step::Wait(gate) => gate.opened().await,
                Step::Repeat(bytes) => steps.extend([Step::Send(bytes.clone()), Step::Repeat(bytes)]),
            }
        }
    });
    (script.status, Body::from_stream(chunks)).into_response()
}

/// Counts a reply as open for as long as it lives.
struct OpenReply(SharedState);

impl OpenReply {
    fn new(state: &SharedState) -> Self {
        state.send_modify(|state| state.open_replies += 1);
        Self(state.clone())
    }
}

impl Drop for OpenReply {
    fn drop(&mut self) {
        self.0.send_modify(|state| state.open_replies -= 1);
    }
}
