title: Raise the retry limit for gateway timeouts
project: billing-worker
provider: claude
start: 2026-02-03T09:12:00Z
turns:
  - user: >-
      About 40 renewals failed overnight and support is asking why. Can you look at the worker logs?
    steps:
      - run: kubectl -n prod logs deploy/billing-worker --since=12h | tail -n 90
        out: |
          {{worker 48}}
          [2026-02-03T08:16:02.114Z: WARNING/ForkPoolWorker-2] invoice=44120 GatewayTimeout: no response after 10s, attempt 3 of 3
          [2026-02-03T08:16:02.120Z: ERROR/ForkPoolWorker-2] celery.exceptions.MaxRetriesExceededError: Can't retry billing.charge_invoice
          {{worker 35}}
      - read: billing/retry.py
        text: |
          """How often and how soon a failed charge is tried again."""

          RETRY_LIMIT = 3

          def delay_for(attempt: int) -> float:
              return 20.0
      - think: >-
          Three attempts twenty seconds apart cover one minute. The gateway was slow for about two, so every
          charge in that window ran out.
      - say: >-
          The payment gateway timed out for roughly two minutes. Each charge gets three attempts, 20 seconds
          apart, so 41 invoices used up their attempts inside the outage and were marked failed.
  - user: What are our options? I don't want to be paged for every gateway blip.
    steps:
      - read: billing/tasks.py
        text: |
          @app.task(bind=True, max_retries=RETRY_LIMIT)
          def charge_invoice(self, invoice_id: int) -> None:
              invoice = Invoice.get(invoice_id)
              try:
                  gateway.charge(invoice.customer_id, invoice.amount_cents)
              except GatewayError as error:
                  raise self.retry(exc=error, countdown=delay_for(self.request.retries))
              invoice.mark_paid()
      - say: >-
          The smallest change is to raise the retry limit from 3 to 8, which rides out an outage of almost
          three minutes. A circuit breaker would be more thorough but needs state shared between workers. I
          would raise the limit now and see whether it is enough.
  - user: ok do it
    steps:
      - edit: billing/retry.py
        diff: |
          -RETRY_LIMIT = 3
          +RETRY_LIMIT = 8
      - run: pytest -v
        out: |
          {{pytest 24}}
          ======== 24 passed in 3.12s ========
      - commit: Raise the retry limit to 8
      - say: >-
          We decided on a retry limit of 8, up from 3, because short gateway outages were failing renewals.
          Tests pass and it is committed.
  - user: and requeue the ones that failed
    steps:
      - run: python -m billing.admin requeue --state failed --since 2026-02-02
        out: |
          requeued 41 invoices
          39 paid, 2 declined (card_expired)
      - say: 39 of the 41 are now paid. The other two have expired cards and will get the usual reminder.
