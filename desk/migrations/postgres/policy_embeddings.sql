-- Postgres alone has this: `policy_vectors` in the form that pgvector searches. The type names no length, which is the
-- embedder's to choose.
CREATE TABLE policy_embeddings (
    digest TEXT PRIMARY KEY,
    embedding vector NOT NULL
);
