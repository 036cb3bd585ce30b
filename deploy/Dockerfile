# From the repository's root: docker build --file deploy/Dockerfile --tag cartwise .
FROM rust:1.96.0-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked --package cartwise && cp target/release/cartwise /cartwise

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home cartwise \
    && install --directory --owner cartwise --mode 700 /shop /cache
COPY --from=build /cartwise /usr/local/bin/cartwise
USER 10001
ENV CARTWISE_SHOP=/shop CARTWISE_CACHE=/cache CARTWISE_LOG=info CARTWISE_LOG_FORMAT=json
VOLUME ["/shop", "/cache"]
EXPOSE 3000
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:3000/healthz"]
ENTRYPOINT ["cartwise"]
CMD ["serve", "--listen", "0.0.0.0:3000"]
