title: Throttle the login route
project: shop-api
provider: copilot
start: 2026-04-09T14:15:00Z
turns:
  - user: something is hammering /login. have a look
    steps:
      - run: kubectl -n prod logs deploy/shop-api --since=1h | tail -n 80
        out: |
          {{api 38}}
          2026-04-09T13:18:12.410Z WARN req=5be1c0aa POST /login 401 ip=203.0.113.44 failures=1840
          {{api 36}}
      - say: >-
          One address has made 1,840 failed login attempts in an hour, each with a different email. That
          looks like credential stuffing, and nothing slows it down.
  - user: add a rate limit. 10 a minute per ip?
    steps:
      - read: src/server.ts
        text: |
          const app = Fastify({ logger: true });
          await app.register(routes);
          await app.listen({ port: 3000, host: "0.0.0.0" });
      - edit: src/server.ts
        diff: |
          +await app.register(rateLimit, { global: false, max: 10, timeWindow: "1 minute" });
           await app.register(routes);
      - run: npm test
        out: |
          {{vitest 23}}
           Tests  206 passed (206)
      - say: >-
          The login route now allows 10 requests a minute per address. Past the limit it answers 429 with a
          `Retry-After` header, so a well-behaved client knows when to retry.
  - user: tried it on staging and now everyone gets 429 Too Many Requests after a few logins
    steps:
      - think: Behind the ingress every request has the same socket address, so all users share a bucket.
      - run: kubectl -n staging logs deploy/shop-api | grep ' 429 ' | awk '{print $NF}' | sort | uniq -c
        out: |2
               57 ip=10.0.3.17
      - edit: src/server.ts
        diff: |
          -const app = Fastify({ logger: true });
          +const app = Fastify({ logger: true, trustProxy: 1 });
      - commit: Throttle logins by client address
      - say: >-
          Every request appeared to come from the ingress, so all users shared one bucket. With `trustProxy:
          1` Fastify takes the address from the last hop of `X-Forwarded-For`, which a client cannot forge.
