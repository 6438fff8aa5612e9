# One machine. docs/deployment.md says how to make secrets/keys.
name: tenbin

services:
  server:
    build: ..
    image: tenbin
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    secrets: [tenbin_keys]
    volumes: ["data:/data"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

secrets:
  tenbin_keys:
    file: secrets/keys

volumes:
  data:
