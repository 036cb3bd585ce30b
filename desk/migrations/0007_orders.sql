-- E-mail addresses are in lower case. A phone number is its digits, after a `+` if it was written with one.
ALTER TABLE customers ADD COLUMN email TEXT;
ALTER TABLE customers ADD COLUMN phone TEXT;
ALTER TABLE customers ADD COLUMN always_review BIGINT NOT NULL DEFAULT 0;
CREATE INDEX customers_by_email ON customers (email) WHERE email IS NOT NULL;
CREATE INDEX customers_by_phone ON customers (phone) WHERE phone IS NOT NULL;

ALTER TABLE orders ADD COLUMN email TEXT;
ALTER TABLE orders ADD COLUMN payment_id TEXT;
CREATE INDEX orders_by_email ON orders (email) WHERE email IS NOT NULL;
CREATE INDEX orders_by_day ON orders (placed_on);

-- A switch is on while it has a row.
CREATE TABLE switches (
    name TEXT PRIMARY KEY
);

-- Kept apart from the orders, so that orders imported later get them too.
CREATE TABLE product_categories (
    -- The product's name or SKU, in lower case.
    product TEXT PRIMARY KEY,
    category TEXT NOT NULL
);

CREATE TABLE imports (
    id TEXT PRIMARY KEY,
    file_name TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    -- Set once every batch is stored. From then on the import is certain to be applied in full.
    accepted BIGINT NOT NULL
);

-- Checked orders that wait to be applied. A batch leaves in the transaction that applies it.
CREATE TABLE import_batches (
    import_id TEXT NOT NULL REFERENCES imports (id),
    position BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (import_id, position)
);

-- What staff should know about an order's money, until one of them has seen it.
CREATE TABLE order_alerts (
    order_id TEXT NOT NULL REFERENCES orders (id),
    kind TEXT NOT NULL,
    raised_at BIGINT NOT NULL,
    PRIMARY KEY (order_id, kind)
);
