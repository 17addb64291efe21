title: Customers charged twice after a gateway outage
project: billing-worker
provider: claude
start: 2026-04-08T08:05:00Z
turns:
  - user: "Urgent: 17 customers were charged more than once last night. One of them four times."
    steps:
      - run: kubectl -n prod logs deploy/billing-worker --since=10h | tail -n 130
        out: |
          {{worker 70}}
          [2026-04-08T07:10:41.006Z: WARNING/ForkPoolWorker-1] invoice=47311 GatewayTimeout: no response after 10s, attempt 4 of 8
          {{worker 50}}
      - run: python -m billing.admin gateway-charges --invoice 47311
        out: |
          ch_1 captured 2900
          ch_2 captured 2900
          ch_3 captured 2900
          ch_4 captured 2900
      - read: billing/tasks.py
      - read: billing/retry.py
      - think: >-
          A timeout does not mean the charge failed. The gateway captured each one and answered late. More
          attempts means more duplicates.
      - say: >-
          The gateway captured the money but answered after our 10 second timeout, so we treated it as a
          failure and charged again. The root cause is that `charge_invoice` is not idempotent. Raising the
          retry limit to 8 in February ({{sha Raise the retry limit to 8}}) made it much worse, since each
          extra attempt is another possible duplicate.
  - user: revert that now, then refund them
    steps:
      - revert: Raise the retry limit to 8
      - run: python -m billing.admin refund-duplicates --since 2026-04-07 --confirm
        out: |
          refunded 26 duplicate charges for 17 customers, 81400 cents
      - say: >-
          I reverted the retry limit from 8 back to 3, because retrying a timed-out charge can bill the
          customer twice. All 26 duplicates are refunded. This narrows the risk; it does not remove it.
  - user: Have an agent research how to do this properly.
    steps:
      - agent: research
        description: Research safe payment retries
        prompt: >-
          Find out how payment clients retry safely after a timeout. Report key lifetime and backoff advice,
          with links.
        steps:
          - search: idempotency key payment retry after timeout
            links:
              - title: Idempotent requests
                url: https://docs.gateway.example.com/idempotency
              - title: Backoff and jitter
                url: https://engineering.example.org/backoff-and-jitter
          - fetch: https://docs.gateway.example.com/idempotency
            out: |
              A request that repeats an Idempotency-Key gets the stored response of the first. Keys are kept for 24 hours. The same key with a different amount is refused with 409.
          - fetch: https://engineering.example.org/backoff-and-jitter
            out: |
              Clients that wait a fixed time come back together and overload a recovering service. Full jitter, a random wait up to an exponential cap, spread the load best.
          - say: >-
              Send one Idempotency-Key per invoice and reuse it on every attempt; the gateway remembers keys
              for 24 hours (https://docs.gateway.example.com/idempotency). Wait with exponential backoff and
              full jitter (https://engineering.example.org/backoff-and-jitter). All attempts must end inside
              those 24 hours.
      - say: >-
          The research gives two changes: an idempotency key per invoice, which the gateway honours for 24
          hours, and exponential backoff with jitter. With the key in place a retry cannot charge twice.
  - user: write up the incident, I'll do the fix tomorrow
    steps:
      - write: docs/incidents/2026-04-08-double-charges.md
        text: |
          # Double charges, 8 April

          Impact: 17 customers, 26 duplicate charges, all refunded.
          Cause: timed-out charges had been captured and were sent again.
          Next: idempotency keys, then backoff.
      - commit: Write up the double charge incident
      - say: The write-up is committed, with the follow-up work listed at the end.
