- id: error-02
  text: ERR_REQUIRE_ESM
  category: error
  relevant:
    vite-upgrade/0: 3
- id: error-04
  text: 'psycopg.OperationalError: connection to server at "db" (172.19.0.3), port 5432 failed: Connection refused'
  category: error
  relevant:
    compose-healthcheck/0: 3
    compose-healthcheck/1: 3
    localhost-ipv6/0: 1
- id: error-06
  text: "exec /usr/local/bin/node: exec format error"
  category: error
  relevant:
    staging-deploy/0: 3
    staging-deploy/1: 3
    staging-deploy/2: 1
- id: error-08
  text: pods exit 137 Liveness probe failed context deadline exceeded
  category: error
  relevant:
    liveness-restarts/0: 3
    liveness-restarts/2: 3
    liveness-restarts/1: 2
- id: error-10
  text: "UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress"
  category: error
  relevant:
    stuck-release/0: 3
    stuck-release/1: 3
- id: error-12
  text: canceling statement due to statement timeout
  category: error
  relevant:
    index-locks-orders/0: 3
    index-locks-orders/1: 2
    index-locks-orders/2: 1
- id: error-14
  text: timeout exceeded when trying to connect
  category: error
  relevant:
    load-test/0: 3
    load-test/1: 3
    load-test/2: 1
- id: identifier-02
  text: trustProxy
  category: identifier
  relevant:
    rate-limit-login/2: 3
- id: identifier-04
  text: allowedTransitions
  category: identifier
  relevant:
    orders-refactor/1: 3
    orders-refactor/3: 1
    gift-cards/0: 1
- id: identifier-06
  text: uq_reminder_invoice_day
  category: identifier
  relevant:
    reminders-sent-twice/1: 3
- id: identifier-08
  text: where is VITE_API_URL from
  category: identifier
  relevant:
    vite-upgrade/1: 3
    cors-credentials/0: 1
- id: identifier-10
  text: pg_trgm
  category: identifier
  relevant:
    search-postgres/3: 3
- id: identifier-12
  text: redeem gift card
  category: identifier
  relevant:
    gift-cards/1: 3
    gift-cards/2: 2
    gift-cards/3: 2
    gift-cards/0: 2
- id: path-02
  text: modules/network/endpoints.tf
  category: path
  relevant:
    nat-costs/1: 3
    nat-costs/2: 2
- id: path-04
  text: changes to billing/retry.py
  category: path
  relevant:
    retry-limit-raised/2: 3
    idempotency-keys/2: 3
    retry-by-decline-code/1: 3
    double-charges/1: 3
    retry-limit-raised/0: 1
    double-charges/0: 1
    idempotency-keys/1: 1
    retry-by-decline-code/0: 1
- id: path-06
  text: /home/dev/shop-api/src/db/pool.ts
  category: path
  relevant:
    localhost-ipv6/1: 3
    load-test/1: 3
    load-test/0: 2
- id: path-08
  text: docs/deploying.md
  category: path
  relevant:
    staging-deploy/2: 3
    stuck-release/2: 3
    stuck-release/0: 1
- id: path-10
  text: scripts/vat_differences.py
  category: path
  relevant:
    vat-report/3: 3
    vat-report/4: 2
- id: paraphrase-02
  text: the cart was a penny short of what we charged
  category: paraphrase
  relevant:
    cart-cents/0: 3
    cart-cents/2: 2
    cart-cents/1: 1
- id: paraphrase-04
  text: what made our AWS spend jump
  category: paraphrase
  relevant:
    nat-costs/0: 3
    nat-costs/1: 2
    nat-costs/2: 2
- id: paraphrase-06
  text: how long does it take to get the database back from a backup
  category: paraphrase
  relevant:
    restore-drill/0: 3
    restore-drill/1: 3
    restore-drill/3: 2
    restore-drill/2: 1
- id: paraphrase-08
  text: what did the research agent find about retrying payments, with links
  category: paraphrase
  relevant:
    double-charges/research: 3
    double-charges/2: 3
    idempotency-keys/0: 1
- id: paraphrase-10
  text: job ran two times when the clocks changed
  category: paraphrase
  relevant:
    reminders-sent-twice/0: 3
    reminders-sent-twice/1: 3
- id: paraphrase-12
  text: https broke because auto-renewal lacked permission
  category: paraphrase
  relevant:
    expired-certificate/0: 3
    expired-certificate/1: 3
    expired-certificate/2: 1
- id: paraphrase-14
  text: somebody guessing passwords, how did we slow them down
  category: paraphrase
  relevant:
    rate-limit-login/0: 3
    rate-limit-login/1: 3
    rate-limit-login/2: 2
- id: paraphrase-16
  text: why our tax numbers didn't match the accountants
  category: paraphrase
  relevant:
    vat-rounding/0: 3
    vat-rounding/2: 3
    vat-rounding/1: 2
    vat-report/3: 1
- id: paraphrase-18
  text: order history ran a query per order
  category: paraphrase
  relevant:
    load-test/1: 3
    load-test/2: 2
    load-test/0: 1
- id: paraphrase-20
  text: typing Japanese submits the search too early
  category: paraphrase
  relevant:
    ime-enter/0: 3
    ime-enter/1: 3
    ime-enter/2: 3
- id: paraphrase-22
  text: content shifts as photos appear
  category: paraphrase
  relevant:
    product-images/0: 3
    product-images/1: 1
    product-images/2: 1
- id: paraphrase-24
  text: why not use a decimal library for prices
  category: paraphrase
  relevant:
    cart-cents/1: 3
    cart-cents/2: 2
    cart-cents/0: 1
- id: reversed-02
  text: why did we pick Redis over an in-process cache originally
  category: reversed
  relevant:
    redis-cache-added/1: 3
    redis-cache-added/0: 2
    redis-cache-added/2: 1
    redis-cache-dropped/2: 1
- id: reversed-04
  text: why was the retry limit of 8 reverted
  category: reversed
  relevant:
    double-charges/1: 3
    double-charges/0: 3
    idempotency-keys/1: 2
    idempotency-keys/2: 1
    retry-limit-raised/2: 1
    double-charges/3: 1
- id: reversed-06
  text: why did we give up on supplier webhooks
  category: reversed
  relevant:
    back-to-polling/2: 3
    back-to-polling/0: 3
    back-to-polling/1: 2
    supplier-webhooks/2: 1
    supplier-webhooks/0: 1
- id: reversed-08
  text: which date library did we end up with, dayjs?
  category: reversed
  relevant:
    bundle-size/2: 3
    bundle-size/1: 2
    bundle-size/3: 1
    hydration-dates/2: 1
- id: reversed-10
  text: why didn't we go with Meilisearch
  category: reversed
  relevant:
    search-postgres/4: 3
    search-meilisearch/3: 3
    search-meilisearch/4: 2
    search-meilisearch/2: 1
    product-search/1: 1
- id: date-02
  text: the flaky test we fixed in the summer
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    flaky-checkout-e2e/0: 3
    flaky-checkout-e2e/1: 3
    flaky-checkout-e2e/2: 1
    compose-healthcheck/0: 1
    compose-healthcheck/1: 1
- id: date-04
  text: where did I leave off on Friday
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    gift-cards/3: 3
    gift-cards/2: 2
    gift-cards/1: 1
    gift-cards/0: 1
- id: date-06
  text: pods restarting a couple of months ago
  category: date
  time: 2026-12-19T12:00:00Z
  relevant:
    liveness-restarts/0: 3
    liveness-restarts/2: 3
    liveness-restarts/1: 2
- id: date-08
  text: the logslice release around June
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    logslice-release/2: 3
    logslice-release/1: 2
    logslice-release/0: 2
- id: date-10
  text: terraform change I applied last month
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    restore-drill/2: 3
    restore-drill/3: 1
- id: unanswerable-02
  text: why did we switch the storefront from React to Svelte
  category: unanswerable
  relevant: {}
- id: unanswerable-04
  text: "ENOSPC: no space left on device"
  category: unanswerable
  relevant: {}
- id: unanswerable-06
  text: dark mode for the product page
  category: unanswerable
  relevant: {}
- id: unanswerable-08
  text: Terraform provider upgrade broke the plan
  category: unanswerable
  relevant: {}
- id: unanswerable-10
  text: "TypeError: Cannot read properties of undefined (reading 'map')"
  category: unanswerable
  relevant: {}
- id: unanswerable-12
  text: read replica lag on Postgres
  category: unanswerable
  relevant: {}
- id: unanswerable-14
  text: calculateProration
  category: unanswerable
  relevant: {}
- id: unanswerable-16
  text: how do we print shipping labels
  category: unanswerable
  relevant: {}
- id: unanswerable-18
  text: why did we drop Playwright
  category: unanswerable
  relevant: {}
- id: unanswerable-20
  text: memory leak in the billing worker
  category: unanswerable
  relevant: {}
