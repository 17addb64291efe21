- id: error-01
  text: Error acquiring the state lock
  category: error
  relevant:
    state-lock/0: 3
    state-lock/1: 3
    state-lock/2: 2
- id: error-03
  text: "Error: connect ECONNREFUSED ::1:5432"
  category: error
  relevant:
    localhost-ipv6/0: 3
    localhost-ipv6/1: 3
    compose-healthcheck/0: 1
- id: error-05
  text: "fatal error: concurrent map writes"
  category: error
  relevant:
    map-race/0: 3
    map-race/1: 3
    map-race/2: 1
- id: error-07
  text: exit code 137 OOMKilled
  category: error
  relevant:
    sync-out-of-memory/0: 3
    sync-out-of-memory/2: 3
    sync-out-of-memory/1: 2
    liveness-restarts/0: 1
- id: error-09
  text: "./logslice: /lib64/libc.so.6: version `GLIBC_2.38' not found"
  category: error
  relevant:
    logslice-release/0: 3
    logslice-release/1: 3
- id: error-11
  text: MaxRetriesExceededError
  category: error
  relevant:
    retry-limit-raised/0: 3
    retry-limit-raised/1: 2
    retry-limit-raised/2: 2
- id: error-13
  text: "panicked at src/format.rs:2:6: byte index 120 is not a char boundary; it is inside 'é'"
  category: error
  relevant:
    logslice-panics/1: 3
    logslice-panics/2: 1
- id: identifier-01
  text: MultiGzDecoder
  category: identifier
  relevant:
    gzip-members/1: 3
    gzip-members/0: 2
- id: identifier-03
  text: auth provider
  category: identifier
  relevant:
    auth-sessions/usage: 3
    auth-sessions/2: 3
    auth-sessions/0: 2
- id: identifier-05
  text: retry_limit_for
  category: identifier
  relevant:
    retry-by-decline-code/1: 3
- id: identifier-07
  text: post_transfer lock order
  category: identifier
  relevant:
    ledger-deadlock/0: 3
    ledger-deadlock/1: 3
    ledger-deadlock/2: 1
- id: identifier-09
  text: isComposing
  category: identifier
  relevant:
    ime-enter/0: 3
    ime-enter/1: 3
    ime-enter/2: 1
- id: identifier-11
  text: VerifySignature base64
  category: identifier
  relevant:
    supplier-webhooks/1: 3
    back-to-polling/0: 1
- id: path-01
  text: who wrote src/products/cache.ts
  category: path
  relevant:
    redis-cache-added/2: 3
    redis-cache-dropped/2: 2
    redis-cache-dropped/0: 1
- id: path-03
  text: internal/feed/csv.go
  category: path
  relevant:
    supplier-csv/1: 3
    sync-out-of-memory/2: 3
    sync-out-of-memory/0: 2
- id: path-05
  text: DeliveryDate.tsx
  category: path
  relevant:
    hydration-dates/0: 3
    hydration-dates/2: 3
    bundle-size/2: 3
    bundle-size/1: 1
- id: path-07
  text: what did I say about src/legacy/export.ts
  category: path
  relevant:
    orders-refactor/0: 3
    orders-refactor/3: 2
- id: path-09
  text: migration 0026_variants_product_idx
  category: path
  relevant:
    redis-cache-dropped/1: 3
    redis-cache-dropped/2: 1
- id: paraphrase-01
  text: why did people get billed twice
  category: paraphrase
  relevant:
    double-charges/0: 3
    double-charges/3: 3
    double-charges/1: 2
    idempotency-keys/0: 2
    double-charges/2: 1
- id: paraphrase-03
  text: invisible character at the start of a supplier file
  category: paraphrase
  relevant:
    supplier-csv/0: 3
    supplier-csv/1: 3
- id: paraphrase-05
  text: Polish letters missing on invoices
  category: paraphrase
  relevant:
    invoice-fonts/0: 3
    invoice-fonts/1: 3
    invoice-fonts/2: 3
- id: paraphrase-07
  text: the exact command that deployed staging
  category: paraphrase
  relevant:
    staging-deploy/1: 3
    stuck-release/1: 3
    load-test/2: 3
    staging-deploy/2: 2
    stuck-release/2: 1
    stuck-release/0: 1
    staging-deploy/0: 1
    cors-credentials/1: 1
- id: paraphrase-09
  text: which of the two search forks did we keep
  category: paraphrase
  relevant:
    search-postgres/4: 3
    search-meilisearch/4: 2
    product-search/1: 1
    search-postgres/3: 1
    search-meilisearch/3: 1
- id: paraphrase-11
  text: blind shopper stuck inside basket popup
  category: paraphrase
  relevant:
    cart-drawer-focus/0: 3
    cart-drawer-focus/audit: 3
    cart-drawer-focus/1: 3
    cart-drawer-focus/2: 1
- id: paraphrase-13
  text: how to add an index without blocking writes
  category: paraphrase
  relevant:
    index-locks-orders/1: 3
    index-locks-orders/2: 3
    index-locks-orders/0: 2
- id: paraphrase-15
  text: compressed logs silently truncated
  category: paraphrase
  relevant:
    gzip-members/0: 3
    gzip-members/1: 3
- id: paraphrase-17
  text: cookie banner covering the pay button in tests
  category: paraphrase
  relevant:
    flaky-checkout-e2e/0: 3
    flaky-checkout-e2e/1: 3
    flaky-checkout-e2e/2: 1
- id: paraphrase-19
  text: what did I tell it not to touch during the orders split
  category: paraphrase
  relevant:
    orders-refactor/0: 3
    orders-refactor/3: 3
- id: paraphrase-21
  text: where should login state live in the browser, what does OWASP say
  category: paraphrase
  relevant:
    auth-sessions/guidance: 3
    auth-sessions/0: 3
    auth-sessions/2: 2
    auth-sessions/1: 1
- id: paraphrase-23
  text: import cycle when I moved the shipping code
  category: paraphrase
  relevant:
    orders-refactor/2: 3
    orders-refactor/3: 1
- id: reversed-01
  text: why did we drop Redis
  category: reversed
  relevant:
    redis-cache-dropped/2: 3
    redis-cache-dropped/1: 3
    redis-cache-dropped/0: 2
    remove-elasticache/0: 1
    remove-elasticache/2: 1
    redis-cache-added/1: 1
- id: reversed-03
  text: what is the retry limit for charges now
  category: reversed
  relevant:
    retry-by-decline-code/1: 3
    retry-by-decline-code/0: 2
    idempotency-keys/2: 2
    idempotency-keys/1: 1
    double-charges/1: 1
    retry-limit-raised/2: 1
- id: reversed-05
  text: do we use webhooks or polling for north
  category: reversed
  relevant:
    back-to-polling/2: 3
    back-to-polling/1: 2
    back-to-polling/0: 2
    supplier-webhooks/2: 1
    supplier-webhooks/0: 1
- id: reversed-07
  text: are we still using moment for dates
  category: reversed
  relevant:
    bundle-size/2: 3
    bundle-size/3: 2
    bundle-size/0: 2
    bundle-size/1: 1
    hydration-dates/2: 1
- id: reversed-09
  text: why did we move away from JWTs
  category: reversed
  relevant:
    auth-sessions/2: 3
    auth-sessions/guidance: 3
    auth-sessions/0: 3
    auth-sessions/1: 1
- id: date-01
  text: that flaky test from about March
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    flaky-coupon-test/0: 3
    flaky-coupon-test/2: 3
    flaky-coupon-test/1: 2
- id: date-03
  text: what did I ship last week
  category: date
  time: 2026-12-22T12:00:00Z
  relevant:
    retry-by-decline-code/2: 3
    product-images/2: 3
    retry-by-decline-code/1: 2
    product-images/0: 1
    product-images/1: 1
    gift-cards/1: 1
- id: date-05
  text: postgres connection problem back in May
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    localhost-ipv6/0: 3
    localhost-ipv6/1: 3
    localhost-ipv6/2: 1
- id: date-07
  text: staging deploy trouble earlier this month
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    stuck-release/0: 3
    stuck-release/1: 3
    stuck-release/2: 1
- id: date-09
  text: the rounding bug from early this year
  category: date
  time: 2026-12-21T12:00:00Z
  relevant:
    cart-cents/0: 3
    cart-cents/2: 3
    cart-cents/1: 2
    price-labels/0: 1
- id: unanswerable-01
  text: how did we rotate the database password
  category: unanswerable
  relevant: {}
- id: unanswerable-03
  text: kafka consumer lag in stock-sync
  category: unanswerable
  relevant: {}
- id: unanswerable-05
  text: currency conversion for invoices in dollars
  category: unanswerable
  relevant: {}
- id: unanswerable-07
  text: what did we decide about GraphQL for the orders API
  category: unanswerable
  relevant: {}
- id: unanswerable-09
  text: deleting a customer's account and data on request
  category: unanswerable
  relevant: {}
- id: unanswerable-11
  text: reminder emails landing in spam
  category: unanswerable
  relevant: {}
- id: unanswerable-13
  text: src/wishlist/routes.ts
  category: unanswerable
  relevant: {}
- id: unanswerable-15
  text: logslice Windows build failing on line endings
  category: unanswerable
  relevant: {}
- id: unanswerable-17
  text: CrashLoopBackOff after the cluster upgrade in September
  category: unanswerable
  time: 2026-12-21T12:00:00Z
  relevant: {}
- id: unanswerable-19
  text: coupon stacking bug with free shipping
  category: unanswerable
  relevant: {}
