# In this folder:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --build

name: sheetloom

services:
  server:
    build: {context: .., dockerfile: deploy/Dockerfile}
    environment:
      DATABASE_URL: postgresql://sheetloom:${POSTGRES_PASSWORD:?}@database/sheetloom
      SHEETLOOM_PUBLIC_URL: ${SHEETLOOM_PUBLIC_URL:-http://127.0.0.1:3000}
    # For the key of secrets.
    volumes: ["key:/home/sheetloom"]
    # Only this machine reaches it. Put an HTTPS proxy in front for others.
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      database: {condition: service_healthy}
    stop_grace_period: 40s
    restart: unless-stopped

  database:
    # No newer than the image's pg_dump.
    image: postgres:17
    environment:
      POSTGRES_USER: sheetloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB, -c, jit=off]
    shm_size: 256mb
    volumes: ["data:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sheetloom]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  key:
