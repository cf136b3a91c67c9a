# Copy env.example to .env and fill it in, then: docker compose up --build --detach
name: scriptloom

x-scriptloom: &scriptloom
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    SCRIPTLOOM_URL: https://${DOMAIN:?Set DOMAIN in .env}
    SCRIPTLOOM_SECRET_KEY: ${SCRIPTLOOM_SECRET_KEY:?Set SCRIPTLOOM_SECRET_KEY in .env}
    DATABASE_URL: postgres://scriptloom:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/scriptloom
    REDIS_URL: redis://redis/0
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  # Its log has the first sign-in link.
  migrate:
    <<: *scriptloom
    command: scriptloom migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *scriptloom
    command: >
      gunicorn scriptloom.platform.asgi --bind=[::]:8000 --workers=4 --worker-class=asgi --asgi-lifespan=off
      --preload --timeout=120 --no-control-socket

  quick:
    <<: *scriptloom
    command: celery --app=scriptloom.platform.celery worker --queues=quick --pool=threads --concurrency=4

  rounds:
    <<: *scriptloom
    command: celery --app=scriptloom.platform.celery worker --queues=rounds --pool=solo
    volumes: ["models:/models"]

  heavy:
    <<: *scriptloom
    command: celery --app=scriptloom.platform.celery worker --queues=heavy --pool=solo
    volumes: ["models:/models"]

  scheduler:
    <<: *scriptloom
    command: celery --app=scriptloom.platform.celery beat

  proxy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: scriptloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=scriptloom
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Jobs live in the database and are sent again, so Redis keeps nothing.
  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

# Without IPv6 here, Docker relays IPv6 visitors to Caddy from one address, and they share one rate limit.
# It needs Docker Engine 27 or later.
networks:
  default:
    enable_ipv6: true

volumes:
  certificates:
  database:
  models:
