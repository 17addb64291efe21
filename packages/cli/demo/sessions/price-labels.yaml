title: Show prices from the new API field
project: storefront
provider: codex
start: 2026-02-10T15:30:00Z
turns:
  - user: the API sends priceCents now. update whatever shows a price
    steps:
      - run: rg -n '\.price\b' src
        out: |
          src/components/PriceTag.tsx:2
          src/pages/Category.tsx:3
      - read: src/components/PriceTag.tsx
        text: |
          export function PriceTag({ product }: Props) {
            return <span className="price">€{product.price.toFixed(2)}</span>;
          }
      - edit: src/components/PriceTag.tsx
        diff: |
          -€{product.price.toFixed(2)}
          +{formatMoney(product.priceCents, useShop().locale)}
      - write: src/money.ts
        text: |
          export const formatMoney = (cents: number, locale: string) =>
            new Intl.NumberFormat(locale, { style: "currency", currency: "EUR" }).format(cents / 100);
      - say: "`PriceTag` goes through a new `formatMoney`, which is the only place that divides by 100."
  - user: tests?
    steps:
      - run: npx vitest run
        out: |2
           FAIL  src/components/PriceTag.test.tsx > shows the German format
          AssertionError: expected '19,99 €' to be '19,99 €'
        exit: 1
      - think: They look the same, so one of the spaces must be U+00A0.
      - say: >-
          One fails with two strings that look identical. The formatter puts a non-breaking space before the
          euro sign, and the test has an ordinary one.
  - user: lol. fix the test
    steps:
      - read: src/components/PriceTag.test.tsx
        text: |
          expect(label("de-DE", 1999)).toBe("19,99 €");
      - edit: src/components/PriceTag.test.tsx
        diff: |
          -"19,99 €"
          +"19,99\u00a0€"
      - run: npx vitest run
        out: |2
           Tests  41 passed (41)
      - say: The test now spells the space as an escape, so the next reader can see it.
  - user: what was the other hit
    steps:
      - read: src/pages/Category.tsx
        text: |
          export function Category({ products }: Props) {
            const [order] = useSortOrder();
            const sorted = order === "cheapest" ? products.sort((a, b) => a.price - b.price) : products;
            return <Grid products={sorted} />;
          }
      - edit: src/pages/Category.tsx
        diff: |
          -products.sort((a, b) => a.price - b.price)
          +products.toSorted((a, b) => a.priceCents - b.priceCents)
      - say: >-
          Sorting by cheapest. It also sorted the props in place, which is why switching back to the default
          order did nothing; `toSorted` fixes that too.
  - user: commit
    steps:
      - run: npx playwright test
        out: |
          {{browser 23}}
            23 passed (46.9s)
      - commit: Format prices from cents
      - say: Committed.
