title: VAT totals differ from the accountants' figures
project: billing-worker
provider: codex
start: 2026-10-14T09:35:00Z
turns:
  - user: >-
      Accounting says the VAT on some invoices is a cent off from their figure. Whatever we do, never modify
      invoices that were already issued, they are legal documents.
    steps:
      - read: billing/vat.py
        text: |
          def vat_cents(lines: list[Line], rate: Decimal) -> int:
              return sum(round(line.net_cents * rate) for line in lines)
      - run: python scripts/compare_vat.py --month 2026-09
        out: |
          3120 invoices, 212 differ, largest difference 2 cents
      - think: "Two differences: rounding each line, and Python's round goes to even."
      - say: >-
          212 of September's invoices differ. We round the tax on each line and then add, while they add
          first and round once. Python's `round` also sends halves to the even number, and they round halves
          up.
  - user: which is correct?
    steps:
      - search: EU VAT rounding per line or per invoice total
      - say: >-
          Either is accepted if used consistently. Matching the accountants is what matters, so I suggest
          rounding once for each invoice and rate, with halves going up.
  - summary: >-
      VAT on 212 September invoices differs from accounting by a cent or two, because billing/vat.py rounds
      each line and Python rounds halves to even. Agreed: round once per invoice and rate, halves up. The
      user said never to modify invoices that were already issued.
    user: implement it
    steps:
      - read: billing/vat.py
      - edit: billing/vat.py
        diff: |
          -    return sum(round(line.net_cents * rate) for line in lines)
          +    net = sum(line.net_cents for line in lines)
          +    return int((net * rate).quantize(Decimal(1), rounding=ROUND_HALF_UP))
      - run: pytest -v && python scripts/compare_vat.py --month 2026-09 --recompute
        out: |
          {{pytest 34}}
          3120 invoices, 0 differ
      - commit: Round VAT once per invoice
      - say: >-
          We decided to round VAT once per invoice with `ROUND_HALF_UP`. Recomputed in memory, September now
          matches exactly. Only new invoices are affected.
