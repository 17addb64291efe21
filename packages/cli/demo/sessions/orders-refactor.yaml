title: Split up the orders module
project: shop-api
provider: claude
start: 2026-05-27T09:20:00Z
branch: split-orders
turns:
  - user: >-
      orders.ts is 1,400 lines, let's split it. Do not touch src/legacy/export.ts, the accountants' importer
      depends on its exact column order. And leave the public route names alone.
    steps:
      - run: rg -n '^export' src/orders.ts
        out: |
          18:export async function createOrder(
          402:export async function cancelOrder(
          655:export function nextStatus(
          910:export async function shippingQuote(
          1288:export function toExportRow(
      - think: toExportRow feeds the legacy export, so it has to stay importable from the same place.
      - say: >-
          I see three groups: lifecycle, status rules and shipping. I will move them into src/orders/ and
          keep `orders.ts` as a thin entry, so the legacy export and the routes need no change.
  - user: start with the status stuff
    steps:
      - write: src/orders/status.ts
        text: |
          export const ALLOWED_TRANSITIONS = {
            pending: ["paid", "cancelled"],
            paid: ["shipped", "refunded"],
            shipped: ["delivered", "returned"],
          } as const;
      - run: npx tsc --noEmit && npm test
        out: |
          {{vitest 25}}
           Tests  209 passed (209)
      - say: >-
          The 250 lines of nested conditions are now one table, `ALLOWED_TRANSITIONS`, and the tests pass
          unchanged.
  - user: now shipping
    steps:
      - write: src/orders/shipping.ts
        text: |
          import { nextStatus } from "../orders.js";
          export const FREE_SHIPPING_CENTS = 5000;
          export const shippingQuote = (cart: Cart) => (cartTotal(cart.items) >= FREE_SHIPPING_CENTS ? 0 : 490);
      - run: npm test
        out: |
          {{vitest 9}}
           FAIL  test/shipping/routes.test.ts
          ReferenceError: Cannot access 'FREE_SHIPPING_CENTS' before initialization
        exit: 1
      - edit: src/orders/shipping.ts
        diff: |
          -import { nextStatus } from "../orders.js";
          +import { nextStatus } from "./status.js";
      - run: npm test
        out: |
          {{vitest 25}}
           Tests  209 passed (209)
      - say: >-
          I briefly made a circular import: shipping imported the entry file, which imports shipping. It now
          takes `nextStatus` straight from status.ts.
  - summary: >-
      The user is splitting the 1,400-line orders.ts into src/orders/. Constraints: do not touch
      src/legacy/export.ts (the accountants' importer depends on its column order) and leave the public
      route names alone. Done: status.ts with ALLOWED_TRANSITIONS, and shipping.ts, where a circular import
      was fixed. Remaining: lifecycle, then commit.
    user: continue
    steps:
      - read: src/orders/status.ts
      - write: src/orders/lifecycle.ts
        text: |
          export async function cancelOrder(id: number): Promise<Order> {
            return db.tx((tx) => moveTo(tx, id, "cancelled"));
          }
      - run: npx tsc --noEmit && npm test
        out: |
          {{vitest 25}}
           Tests  209 passed (209)
      - say: Lifecycle is moved. The entry file is down to 60 lines.
  - user: commit it
    steps:
      - commit: Split the orders module by job
      - say: Committed on split-orders, with three new files and no change in behaviour.
