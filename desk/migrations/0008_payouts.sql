-- Where a customer who paid cash wants the money.
ALTER TABLE refunds ADD COLUMN upi_id TEXT;

-- How each refund is paid. A provider's row is made at approval, and is the outbox. An approved refund with no row is
-- for staff to pay, and gets one when they record the outcome.
CREATE TABLE payouts (
    refund_id TEXT PRIMARY KEY REFERENCES refunds (id),
    state TEXT NOT NULL CHECK (state IN ('queued', 'unchecked', 'sent', 'pending', 'paid', 'failed')),
    -- The call: written once, and all NULL for a payment by hand.
    provider TEXT,
    payment_id TEXT,
    request_key TEXT,
    request_body TEXT,
    -- The provider's id for the refund, or what staff typed.
    reference TEXT,
    problem TEXT,
    -- Rises with each turn that a process takes at the row, so that a slow one can tell that it was overtaken.
    turns BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    -- NULL once the provider need not be asked again.
    next_turn_at BIGINT,
    last_sent_at BIGINT,
    paid_at BIGINT,
    failed_at BIGINT,
    -- Who recorded a payment by hand, or dealt with a failure.
    handled_by TEXT
);
CREATE INDEX payouts_by_next_turn ON payouts (next_turn_at) WHERE next_turn_at IS NOT NULL;
CREATE INDEX payouts_by_state ON payouts (state, paid_at);

CREATE TABLE restores (
    restored_at BIGINT PRIMARY KEY,
    backup_made_at BIGINT NOT NULL,
    -- Whether this restore paused automatic refunds, as against finding them paused.
    paused_automatic BIGINT NOT NULL,
    reconciled_by TEXT
);
