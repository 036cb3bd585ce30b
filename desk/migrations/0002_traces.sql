-- What the dashboard counts and the list filters. The bulky parts of a run are in `run_records`.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    conversation TEXT NOT NULL,
    customer TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    language TEXT NOT NULL,
    intent TEXT,
    decided_by TEXT NOT NULL,
    outcome TEXT NOT NULL,
    outcome_ms DOUBLE PRECISION NOT NULL,
    total_ms DOUBLE PRECISION NOT NULL,
    steps BIGINT NOT NULL,
    calls BIGINT NOT NULL,
    call_errors BIGINT NOT NULL,
    -- A bit for each tool that was called, and for each that gave an error.
    tools_called BIGINT NOT NULL,
    tools_failed BIGINT NOT NULL,
    checked BIGINT NOT NULL,
    withheld BIGINT NOT NULL,
    thanks BIGINT NOT NULL,
    -- 1 for thumbs up, 0 for thumbs down.
    helpful BIGINT,
    -- How the conversation stands. Only its latest run has one.
    ending TEXT,
    -- The question without case or punctuation, where no paragraph answered it.
    unanswered TEXT,
    -- What a search looks through, in lower case.
    searchable TEXT NOT NULL
);

-- Each figure is one pass over one of these, already in the order that it needs: no sort and no visit to the table.
CREATE INDEX runs_by_time ON runs (started_at, id, calls, call_errors);
CREATE INDEX runs_by_shape ON runs (decided_by, outcome, steps, started_at, calls, call_errors, checked, withheld);
CREATE INDEX runs_by_outcome_ms ON runs (outcome_ms, started_at, decided_by);
CREATE INDEX runs_by_total_ms ON runs (total_ms, started_at, decided_by);
CREATE INDEX runs_by_ending ON runs (ending, started_at, id) WHERE ending IS NOT NULL;
CREATE INDEX runs_unanswered ON runs (unanswered, started_at, id) WHERE unanswered IS NOT NULL;
CREATE INDEX runs_by_conversation ON runs (conversation, started_at, id);

CREATE TABLE run_records (
    run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    message TEXT NOT NULL,
    reply TEXT NOT NULL,
    -- A JSON list.
    steps TEXT NOT NULL
);

CREATE TABLE run_tools (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    tool TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    calls BIGINT NOT NULL,
    errors BIGINT NOT NULL,
    PRIMARY KEY (run, tool)
);

CREATE INDEX run_tools_by_tool ON run_tools (tool, started_at, calls, errors);

CREATE INDEX refunds_by_conversation ON refunds (conversation_id);
CREATE INDEX refunds_by_payment ON refunds (status, updated_at, origin, amount_minor);
CREATE INDEX hand_overs_by_conversation ON hand_overs (conversation_id);
