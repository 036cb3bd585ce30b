-- Empty while a shop is in SQLite. Its move leaves one row on each side: in Postgres it says whose database this is,
-- and in the old file that the shop has left.
CREATE TABLE postgres_home (
    id TEXT NOT NULL
);

-- A process's right to answer a message. It ends by itself unless that process renews it.
ALTER TABLE messages ADD COLUMN claim TEXT;
ALTER TABLE messages ADD COLUMN claimed_until BIGINT NOT NULL DEFAULT 0;
