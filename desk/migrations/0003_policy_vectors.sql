-- Embeddings of policy text, so that a restart or an edit embeds only what is new.
CREATE TABLE policy_vectors (
    -- SHA-256 of the embedder's key and the text.
    digest TEXT PRIMARY KEY,
    -- Little-endian 32-bit floats.
    vector BYTEA NOT NULL
);
