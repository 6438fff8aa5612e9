# A cluster on one Docker host. docs/deployment.md says how to make secrets/keys and .env.
name: tenbin-cluster

x-tenbin: &tenbin
  image: tenbin
  pull_policy: never
  restart: unless-stopped
  depends_on: [postgres, nats]
  environment:
    TENBIN_POSTGRES: postgresql://tenbin:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/tenbin
    TENBIN_NATS: nats://tenbin:${NATS_PASSWORD:?set it in deploy/.env}@nats:4222
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  server:
    <<: *tenbin
    build: ..
    ports: ["127.0.0.1:8080:8080"]
    secrets: [tenbin_keys]

  worker:
    <<: *tenbin
    command: [worker]
    healthcheck:
      disable: true # a worker has no port
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tenbin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]

  # It needs no volume: what it forgets is published again from PostgreSQL.
  nats:
    image: nats:2.9
    restart: unless-stopped
    command: [--jetstream, --user, tenbin, --pass, "${NATS_PASSWORD}"]

secrets:
  tenbin_keys:
    file: secrets/keys

volumes:
  postgres:
