title: Gift cards
project: shop-api
provider: claude
start: 2026-12-18T13:20:00Z
branch: gift-cards
turns:
  - user: >-
      Let's start on gift cards. Partial use must work, and one card can be spread over several orders.
    steps:
      - read: src/cart/total.ts
      - read: src/orders/status.ts
      - think: >-
          A balance column would lose history. A gift card is a payment, so it must not reduce the taxable
          total.
      - say: >-
          I suggest treating a gift card as a means of payment rather than a coupon, so the cart total and
          tax stay as they are. Each use is a row in an entries table, and the balance is their sum.
  - user: sounds right, go
    steps:
      - write: migrations/0038_gift_cards.sql
        text: |
          CREATE TABLE gift_cards (id bigserial PRIMARY KEY, code_hash bytea UNIQUE NOT NULL);
          CREATE TABLE gift_card_entries (card_id bigint REFERENCES gift_cards, order_id bigint, cents integer NOT NULL);
      - write: src/gift-cards/redeem.ts
        text: |
          export async function redeemGiftCard(tx: Tx, cardId: number, order: Order): Promise<number> {
            const cents = Math.min(await balanceOf(tx, cardId), order.totalCents);
            await addEntry(tx, cardId, order.id, -cents);
            return cents;
          }
      - run: npx node-pg-migrate up && npm test
        out: |
          {{vitest 28}}
           Tests  241 passed (241)
      - commit: Add gift card redemption
      - say: The tables and `redeemGiftCard` are in, with partial use working.
  - user: what if two checkouts use the same card at once?
    steps:
      - write: test/gift-cards/concurrent.test.ts
        text: |
          test("two checkouts cannot overspend one card", async () => {
            await Promise.all([checkout(card, 4000), checkout(card, 4000)]);
            expect(await balanceOf(db, card.id)).toBe(0);
          });
      - run: npx vitest run test/gift-cards
        out: |2
           FAIL  test/gift-cards/concurrent.test.ts > two checkouts cannot overspend one card
          AssertionError: expected -3000 to be +0
        exit: 1
      - say: >-
          Then it overspends: both read the balance before either writes, and a 50 euro card ends at minus
          30. The card's row needs `SELECT ... FOR UPDATE` first.
  - user: I have to run. note where we are for Monday
    steps:
      - run: git status --short
        out: |
          ?? test/gift-cards/concurrent.test.ts
      - say: |-
          Where we left off on the gift-cards branch:
          - Done and committed: the tables and redemption.
          - Failing and uncommitted: test/gift-cards/concurrent.test.ts.
          - Next: lock the card's row in `redeemGiftCard`, then put refunds back on the card.
          - Open question: whether cards expire.
