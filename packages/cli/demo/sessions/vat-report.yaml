title: Report of past VAT differences
project: billing-worker
provider: codex
start: 2026-10-14T11:20:00Z
forkOf: vat-rounding
turns:
  - user: "side quest: accounting wants a list of the old differences for the whole year"
    steps:
      - write: scripts/vat_differences.py
        text: |
          writer = csv.writer(sys.stdout, delimiter=";")
          for invoice in Invoice.issued_in(2026):
              writer.writerow([invoice.number, invoice.vat_cents - vat_cents(invoice.lines, invoice.rate)])
      - run: >-
          python scripts/vat_differences.py > /tmp/vat-2026.csv && awk -F';' '$2 {n++; s+=$2} END {print n,
          s}' /tmp/vat-2026.csv
        out: |
          1804 312
      - say: >-
          1,804 invoices differ this year, by 3.12 euros in all. The script only reads, and uses semicolons
          so that their spreadsheet opens it.
  - user: keep the script
    steps:
      - commit: Add a report of past VAT differences
      - say: Committed as scripts/vat_differences.py.
