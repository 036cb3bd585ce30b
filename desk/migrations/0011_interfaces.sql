CREATE TABLE api_keys (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- The SHA-256 of the key, so that a copy of the database opens nothing.
    secret_hash TEXT NOT NULL UNIQUE,
    -- A JSON list.
    scopes TEXT NOT NULL,
    -- The only customer for whom the key speaks.
    customer_id TEXT REFERENCES customers (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
CREATE INDEX api_keys_by_customer ON api_keys (customer_id);

-- A write that came with an idempotency key. Its row commits with the write.
CREATE TABLE api_attempts (
    key_id TEXT NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
    token_hash TEXT NOT NULL,
    request_hash TEXT NOT NULL,
    -- JSON, with nothing that a customer said and none of their details.
    result TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (key_id, token_hash)
);
CREATE INDEX api_attempts_by_time ON api_attempts (created_at);

-- The run that answered the message, which marks the end of its reply.
ALTER TABLE messages ADD COLUMN run_id TEXT;

ALTER TABLE conversations ADD COLUMN over_mcp BIGINT NOT NULL DEFAULT 0;

-- Whoever has the secret can answer this one offer.
CREATE TABLE offer_links (
    secret_hash TEXT PRIMARY KEY,
    refund_id TEXT NOT NULL REFERENCES refunds (id),
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    -- The key that asked for the link, which ends with it.
    key_id TEXT REFERENCES api_keys (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX offer_links_by_conversation ON offer_links (conversation_id);
