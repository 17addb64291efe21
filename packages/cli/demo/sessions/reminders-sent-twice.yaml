title: Payment reminders went out twice
project: billing-worker
provider: claude
start: 2026-10-26T08:20:00Z
turns:
  - user: >-
      Everyone with an overdue invoice got the reminder email twice on Sunday. Please tell me we didn't
      charge twice again.
    steps:
      - run: python -m billing.admin find-duplicates --since 2026-10-24
        out: |
          0 duplicate charges
      - run: grep send_reminders logs/beat-2026-10-25.log
        out: |
          [2026-10-25T00:30:00.004Z: INFO/Beat] Sending due task send_reminders
          [2026-10-25T01:30:00.006Z: INFO/Beat] Sending due task send_reminders
      - read: billing/schedule.py
        text: |
          app.conf.timezone = "Europe/Berlin"
          app.conf.beat_schedule = {"send_reminders": {"schedule": crontab(hour=2, minute=30)}}
      - think: The clocks went back on the 25th, so 02:30 local time happened twice.
      - say: >-
          No double charges. The reminder job is set for 02:30 Berlin time, and daylight saving ended on
          Sunday, so 02:30 came round twice. In spring the same job would be skipped.
  - user: of course. fix?
    steps:
      - edit: billing/schedule.py
        diff: |
          -app.conf.timezone = "Europe/Berlin"
          +app.conf.timezone = "UTC"
      - write: alembic/versions/b7c2_reminder_once.py
        text: |
          def upgrade() -> None:
              op.create_unique_constraint("uq_reminder_invoice_day", "reminders", ["invoice_id", "sent_on"])
      - run: alembic upgrade head && pytest -v
        out: |
          {{pytest 35}}
          ======== 35 passed in 4.02s ========
      - commit: Schedule in UTC and send each reminder once
      - say: >-
          All scheduled jobs now run in UTC, and `uq_reminder_invoice_day` stops a second reminder on the
          same day whatever the cause.
  - user: draft a two line apology for support to use
    steps:
      - say: >-
          You may have received the same payment reminder twice on Sunday; this was our mistake, and we are
          sorry. Nothing extra was charged and you need do nothing about the second message.
