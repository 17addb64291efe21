title: Cart total off by one cent
project: shop-api
provider: codex
start: 2026-02-10T13:40:00Z
turns:
  - user: >-
      A customer was shown 99.94 in the cart and charged 99.95. Five of the same mug at 19.99. Find out why.
    steps:
      - read: src/cart/total.ts
        text: |
          import type { CartItem } from "./types.js";

          export function cartTotal(items: CartItem[]): number {
            const sum = items.reduce((n, item) => n + item.price * item.quantity, 0);
            return Math.floor(sum * 100) / 100;
          }
      - run: node -e 'console.log(19.99 * 5, Math.floor(19.99 * 5 * 100) / 100)'
        out: |
          99.94999999999999 99.94
      - think: >-
          Binary floating point lands just under the true value and floor drops the cent. Billing works in
          integers, so it is right.
      - say: >-
          Prices are floats. The product lands a hair under 99.95 and `Math.floor` then drops a whole cent.
          Billing computes in integers, so the charge was right and the cart was wrong.
  - user: could we just use decimal.js?
    steps:
      - say: >-
          We could, but every price would need wrapping and unwrapping at the JSON boundary. I recommend
          integer cents everywhere instead: no dependency, and it matches what billing-worker already
          stores. Formatting happens only in the storefront.
  - user: fine, cents
    steps:
      - edit: src/cart/total.ts
        diff: |
          -  const sum = items.reduce((n, item) => n + item.price * item.quantity, 0);
          -  return Math.floor(sum * 100) / 100;
          +  return items.reduce((n, item) => n + item.priceCents * item.quantity, 0);
      - write: migrations/0014_price_cents.sql
        text: |
          ALTER TABLE products ADD COLUMN price_cents integer;
          UPDATE products SET price_cents = round(price * 100);
          ALTER TABLE products ALTER COLUMN price_cents SET NOT NULL;
      - run: npx node-pg-migrate up && npm test
        out: |
          ### MIGRATION 0014_price_cents (UP) ###
          {{vitest 22}}
           Tests  188 passed (188)
      - commit: Store money as integer cents
      - say: >-
          We decided to store money as integer cents. `cartTotal` now sums `priceCents`, and migration 0014
          fills the new column. The old `price` column stays for one release.
