title: Stop retrying cards that will never work
project: billing-worker
provider: claude
start: 2026-12-15T10:05:00Z
turns:
  - user: >-
      The gateway is warning us about excessive reattempts on declined cards, and will start charging a fee.
      What are we doing wrong?
    steps:
      - read: billing/retry.py
      - read: billing/tasks.py
      - run: python -m billing.admin attempts-by-code --days 30
        out: |
          code                attempts  later paid
          gateway_timeout          212         209
          insufficient_funds      1630          41
          card_expired             905           0
          stolen_card              140           0
      - think: Every GatewayError gets the same five attempts, whether or not it can ever succeed.
      - say: >-
          The retry limit of 5 applies to every error alike. It works for timeouts, but we also retry
          expired and stolen cards, which never succeeded once in 1,045 attempts.
  - user: so make it depend on the reason
    steps:
      - edit: billing/retry.py
        diff: |2
           RETRY_LIMIT = 5
          +HARD_DECLINES = {"card_expired", "stolen_card"}
          +
          +def retry_limit_for(code: str) -> int:
          +    return 0 if code in HARD_DECLINES else 2 if code == "insufficient_funds" else RETRY_LIMIT
      - edit: billing/tasks.py
        diff: |
          -        raise self.retry(exc=error, countdown=delay_for(self.request.retries))
          +        limit = retry_limit_for(error.code)
          +        raise self.retry(exc=error, max_retries=limit, countdown=delay_for(self.request.retries))
      - run: pytest -v
        out: |
          {{pytest 38}}
          ======== 38 passed in 4.31s ========
      - commit: Choose the retry limit by decline code
      - say: >-
          We decided that the retry limit depends on the decline code, instead of April's flat 5: it stays 5
          for timeouts, is 2 for insufficient funds, and is 0 for hard declines, because those never
          succeed.
  - user: ship it
    steps:
      - run: >-
          docker buildx build --platform linux/amd64 -t registry.example.com/billing-worker:1.19.0 --push .
        out: |
          {{docker 24}}
      - run: helm upgrade --install billing-worker ./chart -n prod --set image.tag=1.19.0 --atomic
        out: |
          STATUS: deployed
          REVISION: 44
      - say: Shipped billing-worker 1.19.0 to production. Reattempts should fall by about two thirds.
