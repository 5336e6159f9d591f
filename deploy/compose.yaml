# docs/setup.md has the steps. Never run `docker compose down --volumes`: it destroys the key, the store and the backups.
name: privmem

x-privmem: &privmem
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  stop_grace_period: 1m # Time to tell the backups of the last erasures.
  volumes:
    - config:/etc/privmem # The config file and the root key.
    - store:/var/lib/privmem
    - backups:/var/backups/privmem # Better: a folder on another disk, owned by user 10001, in place of `backups`.
    - models:/home/privmem/.cache
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    core: 0 # A core dump would hold keys and facts.
  extra_hosts: ["host.docker.internal:host-gateway"] # The name of this machine, for a model server on it.

services:
  bot:
    <<: *privmem

  # Starts only by name: docker compose up -d serve
  serve:
    <<: *privmem
    profiles: [serve]
    command: [serve, --host, 0.0.0.0, --port, "8484"]
    ports: ["127.0.0.1:8484:8484"] # It speaks plain HTTP, so only this machine may reach it.

volumes:
  config:
  store:
  backups:
  models:
