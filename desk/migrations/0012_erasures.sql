-- Whom an old export must not bring back. Nothing links a row to the orders that were kept.
CREATE TABLE erasures (
    -- The SHA-256 of an erased customer's id, e-mail address or phone number.
    id_hash TEXT PRIMARY KEY,
    erased_on TEXT NOT NULL
);

-- A sign-in from before this may have opened a record that also holds other people's orders.
DELETE FROM customer_passes;
-- The address that opened the record, which all its orders must go on bearing. NULL where it was opened by its id.
ALTER TABLE customer_passes ADD COLUMN address TEXT;
