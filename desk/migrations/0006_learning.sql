-- 1 when the router was not sure of the message.
ALTER TABLE runs ADD COLUMN unsure BIGINT NOT NULL DEFAULT 0;

-- What staff say a run should have done. The message stays in `run_records`, and a correction goes with its run.
CREATE TABLE corrections (
    run TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    intent TEXT NOT NULL,
    reason TEXT,
    order_id TEXT,
    amount_minor BIGINT,
    refund_under_way BIGINT NOT NULL,
    -- 0 when the router refused it, because held-back accuracy would have fallen.
    learnt BIGINT NOT NULL,
    staff TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- The message's embedding, and the key of the embedder that made it.
    embedder TEXT NOT NULL,
    embedding BYTEA NOT NULL
);

-- The results of `cartwise tune compare`, as JSON.
CREATE TABLE chooser_comparisons (
    id TEXT PRIMARY KEY,
    comparison TEXT NOT NULL
);

-- What `cartwise tune rollback` undoes, newest first.
CREATE TABLE chooser_promotions (
    id TEXT PRIMARY KEY,
    previous TEXT NOT NULL,
    promoted TEXT NOT NULL
);
