-- The summary, the kinds and the cases are JSON.
CREATE TABLE eval_runs (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL,
    summary TEXT NOT NULL,
    kinds TEXT NOT NULL,
    cases TEXT NOT NULL
);

-- The runs of failed trials, as JSON. They happened in temporary shops, so they stay out of this shop's own runs.
CREATE TABLE eval_traces (
    run_id TEXT PRIMARY KEY,
    eval_run_id TEXT NOT NULL REFERENCES eval_runs (id),
    trace TEXT NOT NULL
);
