-- Codes that were asked for in the last day, for known and unknown addresses alike.
CREATE TABLE sign_in_codes (
    -- The challenge is a secret that only the asking browser holds. It salts the code's hash, so a copy of the
    -- database is no help in guessing the code.
    challenge_hash TEXT PRIMARY KEY,
    address_hash TEXT NOT NULL,
    code_hash TEXT NOT NULL,
    tries_left BIGINT NOT NULL,
    asked_at BIGINT NOT NULL
);
CREATE INDEX sign_in_codes_by_address ON sign_in_codes (address_hash, asked_at);
CREATE INDEX sign_in_codes_by_time ON sign_in_codes (asked_at);

CREATE TABLE sign_in_links (
    customer_id TEXT PRIMARY KEY REFERENCES customers (id) ON DELETE CASCADE,
    secret_hash TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
);

-- A sign-in has a row for each customer record that it opened, and acts as the one with the highest `preference`.
CREATE TABLE customer_passes (
    id TEXT NOT NULL,
    customer_id TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    preference BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (id, customer_id)
);
CREATE INDEX customer_passes_by_customer ON customer_passes (customer_id);

CREATE TABLE outbox (
    -- Derived from what happened and who is told, so that it is told once. Also the webhook's id.
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL CHECK (channel IN ('mail', 'webhook')),
    customer_id TEXT NOT NULL REFERENCES customers (id) ON DELETE CASCADE,
    conversation_id TEXT REFERENCES conversations (id) ON DELETE SET NULL,
    -- Only a mail to the customer has one. Later news on the same topic takes the place of an unsent mail.
    topic TEXT,
    -- JSON, until it has been delivered or is no longer needed.
    content TEXT,
    created_at BIGINT NOT NULL,
    tries BIGINT NOT NULL DEFAULT 0,
    -- NULL once nothing more will be tried.
    next_try_at BIGINT,
    problem TEXT
);
CREATE INDEX outbox_by_next_try ON outbox (channel, next_try_at) WHERE next_try_at IS NOT NULL;
CREATE INDEX outbox_by_topic ON outbox (topic) WHERE topic IS NOT NULL;
CREATE INDEX outbox_by_customer ON outbox (customer_id);
CREATE INDEX outbox_by_conversation ON outbox (conversation_id);

-- One row: the newest event id when events were last deleted. Streams resume by id, so none may be given twice.
CREATE TABLE event_floor (
    id BIGINT NOT NULL
);
INSERT INTO event_floor (id) VALUES (0);

CREATE INDEX conversations_by_time ON conversations (updated_at);
CREATE INDEX refund_cards_by_conversation ON refund_cards (conversation_id);
