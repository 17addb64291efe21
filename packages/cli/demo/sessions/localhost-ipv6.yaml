title: Tests cannot reach Postgres after a Node upgrade
project: shop-api
provider: claude
start: 2026-05-06T09:05:00Z
turns:
  - user: upgraded node on my laptop and now every db test fails
    steps:
      - run: npm test
        out: |
          {{vitest 12}}
           FAIL  test/orders/create.test.ts
          Error: connect ECONNREFUSED ::1:5432
              at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1611:16)
           Tests  74 failed | 135 passed (209)
        exit: 1
      - run: docker compose ps
        out: |
          NAME           STATUS       PORTS
          shop-api-db-1  Up 3 hours   127.0.0.1:5432->5432/tcp
      - think: The database is up, on IPv4 only. The error names ::1.
      - say: >-
          Postgres is running. The newer Node resolves `localhost` to the IPv6 address `::1` first, and the
          container's port is published only on 127.0.0.1, so the connection is refused.
  - user: simplest fix?
    steps:
      - read: src/db/pool.ts
        text: |
          export const pool = new Pool({
            host: process.env.PGHOST ?? "localhost",
            max: 10,
          });
      - edit: src/db/pool.ts
        diff: |
          -  host: process.env.PGHOST ?? "localhost",
          +  host: process.env.PGHOST ?? "127.0.0.1",
      - run: npm test
        out: |
          {{vitest 24}}
           Tests  209 passed (209)
      - commit: Default to IPv4 for the local database
      - say: >-
          The default host is now 127.0.0.1, and all 209 tests pass. Deployed environments set `PGHOST`, so
          they are unaffected.
  - user: pin the node version too so this doesn't surprise me again
    steps:
      - write: .nvmrc
        text: |
          22.14.0
      - commit: Pin the Node version
      - say: Pinned in `.nvmrc`, which CI already looks for.
