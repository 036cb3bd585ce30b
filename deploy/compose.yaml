# The desk, Ollama and Postgres on one machine. docs/install.md has the first steps.
name: cartwise

services:
  desk:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: cartwise
    env_file: .env
    environment:
      CARTWISE_DATABASE_URL: postgres://cartwise:${POSTGRES_PASSWORD}@postgres/cartwise
      OLLAMA_HOST: ollama:11434
    # For a proxy on this machine that adds HTTPS.
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - shop:/shop
      - cache:/cache
    depends_on:
      ollama:
        condition: service_healthy
      postgres:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  ollama:
    image: ollama/ollama:0.24.0
    volumes:
      - models:/root/.ollama
    healthcheck:
      test: [CMD, ollama, list]
      interval: 10s
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: cartwise
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in deploy/.env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # By TCP, which stays closed while the image sets the database up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cartwise]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  cache:
  database:
  models:
  shop:
