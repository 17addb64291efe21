title: CI cannot connect to Postgres
project: billing-worker
provider: copilot
start: 2026-08-19T09:10:00Z
turns:
  - user: CI fails at the migration step about half the time, never locally
    steps:
      - run: gh run view 8803 --log-failed
        out: |
          {{docker 34}}
          + alembic upgrade head
          psycopg.OperationalError: connection to server at "db" (172.18.0.2), port 5432 failed: Connection refused
          db-1  | LOG:  database system is ready to accept connections
      - read: compose.yaml
        text: |
          services:
            db:
              image: postgres:16
            worker:
              build: .
              depends_on: [db]
      - think: >-
          The ready line comes after the failure. Locally the volume exists, so there is no initdb delay.
      - say: >-
          The migration starts before Postgres is listening. `depends_on` waits only for the container to
          start, and on CI the empty volume needs a few seconds to initialise. Locally it is already there.
  - user: sleep 10?
    steps:
      - say: A health check is quicker and does not guess.
      - edit: compose.yaml
        diff: |2
               image: postgres:16
          +    healthcheck: { test: "pg_isready -h 127.0.0.1", interval: 1s, retries: 30 }
      - edit: compose.yaml
        diff: |
          -    depends_on: [db]
          +    depends_on: { db: { condition: service_healthy } }
      - run: docker compose down -v && docker compose run --rm worker alembic upgrade head
        out: |
          Container billing-db-1  Healthy
          INFO  [alembic.runtime.migration] Running upgrade 5d1e -> 9a40, add ledger entries
      - say: The worker now waits for `pg_isready`, and the migration succeeds from an empty volume.
  - user: push it
    steps:
      - commit: Wait for a healthy database in compose
      - run: git push
        out: |
          To example.com:acme/billing-worker.git
      - say: Pushed.
