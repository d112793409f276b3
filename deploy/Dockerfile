# From the repository's root: docker build --file deploy/Dockerfile --tag sheetloom .

FROM rust:1.100-trixie AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package sheetloom

# Postgres's client is for `backup` and `restore`, and curl for the health check.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home sheetloom
COPY --from=build /source/target/release/sheetloom /usr/local/bin/
USER sheetloom
WORKDIR /home/sheetloom
# Keep this folder on a volume: it has the key of secrets.
ENV SHEETLOOM_KEY_FILE=/home/sheetloom/secret.key
ENV SHEETLOOM_LISTEN=0.0.0.0:3000 SHEETLOOM_LOG_FORMAT=json
EXPOSE 3000
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:3000/healthz"]
ENTRYPOINT ["sheetloom"]
CMD ["serve"]
