title: Deadlocks in the ledger
project: billing-worker
provider: codex
start: 2026-07-28T10:30:00Z
turns:
  - user: >-
      We get a handful of these at month end: psycopg.errors.DeadlockDetected. Which two things are fighting?
    steps:
      - run: kubectl -n prod logs deploy/billing-worker --since=24h | grep -B30 -A25 -m1 Deadlock
        out: |
          {{worker 30}}
          psycopg.errors.DeadlockDetected: deadlock detected
          DETAIL: Process 2211 waits for ShareLock on transaction 90412; blocked by process 2240.
          CONTEXT: while locking tuple (18,4) in relation "accounts"
          {{worker 23}}
      - read: billing/ledger.py
        text: |
          def post_transfer(source: int, target: int, cents: int) -> None:
              with transaction():
                  lock_account(source)
                  lock_account(target)
                  write_entries(source, target, cents)
      - think: A charge locks customer then revenue. A refund locks revenue then customer.
      - say: >-
          A charge and a refund for the same customer. `post_transfer` locks the source account and then the
          target, and a refund runs in the opposite direction, so each holds the row that the other wants.
  - user: could we catch it and retry
    steps:
      - say: >-
          That would work, after a one second stall each time. Taking the locks in a fixed order removes the
          cycle altogether.
      - edit: billing/ledger.py
        diff: |
          -        lock_account(source)
          -        lock_account(target)
          +        for account in sorted((source, target)):
          +            lock_account(account)
      - run: python scripts/stress_ledger.py --workers 8 --transfers 20000
        out: |
          20000 transfers, 0 deadlocks, balances sum to 0
      - say: >-
          Accounts are now locked in ascending id order. The stress run had no deadlocks in 20,000 transfers.
  - user: great, commit
    steps:
      - run: pytest -v
        out: |
          {{pytest 31}}
          ======== 31 passed in 3.88s ========
      - commit: Lock ledger accounts in id order
      - say: Committed.
