-- Times are Unix milliseconds, dates are ISO text, money is minor units, and flags are 0 or 1.

CREATE TABLE customers (
    id TEXT PRIMARY KEY,
    -- A guest has none.
    name TEXT,
    language TEXT,
    note TEXT,
    -- The profile leaves out what ended before staff last cleared it.
    remembered_from BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE orders (
    id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL REFERENCES customers (id),
    currency TEXT NOT NULL,
    paid_minor BIGINT NOT NULL CHECK (paid_minor >= 0),
    fees_minor BIGINT NOT NULL CHECK (fees_minor >= 0),
    payment TEXT NOT NULL,
    cash_on_delivery BIGINT NOT NULL,
    disputed BIGINT NOT NULL,
    state TEXT NOT NULL,
    items TEXT NOT NULL,
    placed_on TEXT,
    dispatched_on TEXT,
    due_on TEXT,
    delivered_on TEXT,
    tracking TEXT,
    imported_at BIGINT
);
CREATE INDEX orders_by_customer ON orders (customer_id);

CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL REFERENCES customers (id),
    -- The first message.
    title TEXT,
    language TEXT NOT NULL,
    -- What the turns so far have settled, as JSON.
    thread TEXT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX conversations_by_customer ON conversations (customer_id, updated_at);

-- Ids are given under the write lock, so they rise in commit order and a stream can resume from one.
CREATE TABLE events (
    id BIGINT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversations (id),
    at BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_conversation ON events (conversation_id, id);

-- The key makes a resent message or a second click count once.
CREATE TABLE messages (
    conversation_id TEXT NOT NULL REFERENCES conversations (id),
    id TEXT NOT NULL,
    event_id BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    -- What the customer sent, as JSON. An action by staff has none.
    input TEXT,
    text TEXT NOT NULL,
    answered BIGINT NOT NULL,
    PRIMARY KEY (conversation_id, id)
);
CREATE INDEX unanswered_messages ON messages (conversation_id, event_id) WHERE answered = 0;

CREATE TABLE hand_overs (
    id TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL REFERENCES conversations (id),
    reason TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    taken_by TEXT,
    ended_at BIGINT,
    ending TEXT CHECK (ending IN ('handed_back', 'closed'))
);
CREATE UNIQUE INDEX one_open_hand_over ON hand_overs (conversation_id) WHERE ended_at IS NULL;
CREATE INDEX hand_overs_by_time ON hand_overs (opened_at);

CREATE TABLE refunds (
    id TEXT PRIMARY KEY,
    order_id TEXT NOT NULL REFERENCES orders (id),
    customer_id TEXT NOT NULL REFERENCES customers (id),
    conversation_id TEXT REFERENCES conversations (id),
    origin TEXT NOT NULL,
    amount_minor BIGINT NOT NULL CHECK (amount_minor > 0),
    lines TEXT NOT NULL,
    reason TEXT NOT NULL,
    status TEXT NOT NULL,
    doubts TEXT NOT NULL,
    requested_on TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    accepted_at BIGINT,
    -- For an issued refund, when it was paid.
    updated_at BIGINT NOT NULL,
    reviewed_by TEXT,
    reviewed_at BIGINT,
    review_note TEXT
);
CREATE UNIQUE INDEX one_open_refund ON refunds (order_id) WHERE status IN ('offered', 'awaiting_approval', 'approved');
CREATE INDEX refunds_by_customer ON refunds (customer_id);
CREATE INDEX refunds_by_order ON refunds (order_id);
CREATE INDEX refunds_by_status ON refunds (status, accepted_at);
CREATE INDEX refunds_by_review ON refunds (reviewed_at) WHERE reviewed_at IS NOT NULL;

-- Every status that a refund has had.
CREATE TABLE refund_steps (
    refund_id TEXT NOT NULL REFERENCES refunds (id),
    position BIGINT NOT NULL,
    status TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (refund_id, position)
);
CREATE UNIQUE INDEX paid_once ON refund_steps (refund_id) WHERE status = 'issued';

-- The conversations that show a refund's card. Each hears of its changes, and belongs to its case.
CREATE TABLE refund_cards (
    refund_id TEXT NOT NULL REFERENCES refunds (id),
    conversation_id TEXT NOT NULL REFERENCES conversations (id),
    PRIMARY KEY (refund_id, conversation_id)
);
