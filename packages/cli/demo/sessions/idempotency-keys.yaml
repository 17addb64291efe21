title: Idempotency keys and backoff for charges
project: billing-worker
provider: codex
start: 2026-04-09T09:30:00Z
branch: idempotent-charges
turns:
  - user: Read yesterday's incident note and add the idempotency keys.
    steps:
      - read: docs/incidents/2026-04-08-double-charges.md
      - read: billing/tasks.py
      - think: >-
          The key must be the same across attempts and differ between billing periods. The task id changes
          on requeue, so it will not do.
      - edit: billing/tasks.py
        diff: |
          -        gateway.charge(invoice.customer_id, invoice.amount_cents)
          +        key = f"invoice-{invoice.id}-{invoice.period}"
          +        gateway.charge(invoice.customer_id, invoice.amount_cents, idempotency_key=key)
      - write: tests/test_charge_once.py
        text: |
          def test_late_reply_charges_once(slow_gateway, invoice):
              charge_invoice.apply(args=[invoice.id])
              assert len(slow_gateway.captures) == 1
      - run: pytest -q tests/test_charge_once.py
        out: |
          1 passed in 0.42s
      - say: >-
          Each charge now carries an `idempotency_key` made of the invoice id and its period. I avoided the
          Celery task id because it changes when an invoice is requeued. The new test has a gateway that
          captures and then times out, and it sees one capture.
  - user: Now what should the retry limit be? 3 was too few and 8 bit us.
    steps:
      - read: billing/retry.py
      - say: >-
          Eight only hurt because retries were unsafe. I suggest a retry limit of 5 with exponential backoff
          and full jitter, from 60 seconds up to 15 minutes. That outlasts the February outage, makes fewer
          calls than 8 fixed attempts, and ends well inside the key's lifetime.
  - user: yes
    steps:
      - edit: billing/retry.py
        diff: |
          -RETRY_LIMIT = 3
          +RETRY_LIMIT = 5
      - edit: billing/retry.py
        diff: |
          -    return 20.0
          +    return random.uniform(0, min(900, 60 * 2**attempt))
      - run: pytest -v
        out: |
          {{pytest 27}}
          ======== 27 passed in 3.40s ========
      - commit: Make charges idempotent and back off with jitter
      - say: >-
          We settled on a retry limit of 5 with jittered backoff, safe now that charges are idempotent. This
          replaces both the original 3 and February's 8.
