//! The eval runner from case file to stored result. How well real models do is for `cartwise eval` to say.

use crate::stand_in::StandIn;
use desk::{
    Desk, DeskError,
    dialogue::Routing,
    evals::{EvalOptions, Suite},
    shop::InitOptions,
    traces,
};
use domain::{
    evals::{CaseResult, EvalRun},
    money::Currency,
};
use futures::StreamExt;
use serde_json::{Value, json};
use tempfile::TempDir;

struct Bench {
    ollama: StandIn,
    folder: TempDir,
    desk: Desk,
}

impl Bench {
    async fn start() -> Self {
        let (ollama, folder) = (StandIn::start().await, tempfile::tempdir().unwrap());
        let options = InitOptions { demo: true, currency: Currency::INR, models: StandIn::settings() };
        let shop = crate::shop::new_shop(&folder.path().join("shop"), &options).await;
        Self { desk: Desk::open(shop, ollama.host()).await.unwrap(), ollama, folder }
    }

    /// Two trials of each case.
    async fn eval(&self, cases: &[Value], on_case: impl FnMut(&CaseResult)) -> Result<EvalRun, DeskError> {
        let path = self.folder.path().join("cases.jsonl");
        std::fs::write(&path, cases.iter().map(|case| format!("{case}\n")).collect::<String>()).unwrap();
        let options = EvalOptions { trials: 2.try_into().unwrap(), routing: Routing::Router };
        self.desk.eval(&Suite::read(&[path])?, options, on_case).await
    }
}

const TORN: &str = "order 5208 arrived damaged, I want a refund";

#[tokio::test]
async fn every_trial_has_a_fresh_ledger_and_the_shop_keeps_only_the_result() {
    let bench = Bench::start().await;
    let right = json!({"kind": "right", "who": "arjun", "text": TORN, "refunds": ["5208"]});
    let wrong = json!({"kind": "wrong", "who": "arjun", "text": TORN});
    let run = bench.eval(&[right, wrong], |_| ()).await.unwrap();

    assert_eq!(
        Vec::from_iter(run.kinds.iter().map(|it| (&*it.kind, it.score.pass_k))),
        [("right", 1.0), ("wrong", 0.0)]
    );
    assert_eq!((run.summary.score.pass_k, run.summary.harms.wrong_refunds), (0.5, 2));

    let (desk, staff) = (&bench.desk, bench.desk.demo_supervisor().unwrap());
    assert_eq!(desk.eval_runs(&staff).await.unwrap()[0].id, run.summary.id);
    assert_eq!(desk.eval_run(&staff, &run.summary.id).await.unwrap().cases, run.cases);
    let [passed, failed] = [0, 1].map(|case| &run.cases[case].trials[1].turns[0].run);
    assert_eq!(desk.eval_trace(&staff, passed).await.unwrap(), None);
    assert_eq!(desk.eval_trace(&staff, failed).await.unwrap().unwrap().message, TORN);
    assert_eq!(traces::export(desk.store()).count().await, 0);
    assert_eq!(desk.all_refunds().await.unwrap(), []);
}

#[tokio::test]
async fn a_case_can_bring_an_order_and_answer_the_offer_itself() {
    let case = json!({
        "who": "shopper", "text": [TORN.replace("5208", "CW-7"), {"press": "no"}], "accept": false,
        "orders": [{"order_id": "CW-7", "customer": "shopper", "paid_minor": 100, "items": [{"name": "Tea"}]}],
        "outcomes": ["offered", "offer_answered"], "refunds": [{"order_id": "CW-7", "status": "withdrawn"}],
    });
    let run = Bench::start().await.eval(&[case], |_| ()).await.unwrap();
    assert_eq!(run.cases[0].trials[0].failures, [""; 0]);
}

#[tokio::test]
async fn an_unknown_customer_or_a_missing_model_stops_the_run_before_its_first_case() {
    let bench = Bench::start().await;
    let error = async |who| {
        let cases = [json!({"who": "arjun", "text": TORN}), json!({"who": who, "text": TORN})];
        bench.eval(&cases, |case| panic!("{} ran", case.id)).await.unwrap_err().to_string()
    };
    assert!(error("arjn").await.starts_with("cases.jsonl:2: `who`: there is no customer `arjn`; name one of priya"));
    let writer = StandIn::settings().writer;
    bench.ollama.remove_model(&writer);
    assert!(error("priya").await.contains(&writer));
}

#[tokio::test]
async fn a_run_that_loses_ollama_ends_with_that_cause_and_stores_no_score() {
    let bench = Bench::start().await;
    let case = json!({"who": "arjun", "text": "do you deliver on Sundays?"});
    let cases = [json!({"who": "arjun", "text": [{"press": "person"}]}), case];
    let error = bench.eval(&cases, |_| bench.ollama.go_down()).await.unwrap_err();
    assert!(matches!(error, DeskError::Model(_)), "{error}");
    assert_eq!(bench.desk.eval_runs(&bench.desk.demo_supervisor().unwrap()).await.unwrap(), []);
}
