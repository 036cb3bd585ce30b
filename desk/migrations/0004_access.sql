CREATE TABLE staff (
    -- The name in lower case, by which people sign in.
    login TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    -- Random, and held by each session of this account. Changing it ends them all.
    stamp TEXT NOT NULL
);

CREATE TABLE sessions (
    -- The SHA-256 of the cookie, so that a copy of the database signs nobody in.
    id_hash TEXT PRIMARY KEY,
    data TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- Recent tries at signing in, for names with and without an account alike.
CREATE TABLE sign_in_tries (
    login_hash TEXT PRIMARY KEY,
    tries BIGINT NOT NULL,
    first_at BIGINT NOT NULL
);
CREATE INDEX sign_in_tries_by_time ON sign_in_tries (first_at);
