title: Better product search
project: shop-api
provider: claude
start: 2026-06-03T10:00:00Z
turns:
  - user: Searching for "mugs" finds nothing though we sell 30 kinds of mug. What do we do today?
    steps:
      - read: src/products/search.ts
        text: |
          export function searchProducts(text: string) {
            return db.many("SELECT * FROM products WHERE name ILIKE $1", [`%${text}%`]);
          }
      - say: >-
          It is a plain `ILIKE` substring match on the name: no stemming, no ranking, and a full scan of
          18,000 products for each request.
  - user: options?
    steps:
      - think: Small catalogue. Either use what the database has or run a dedicated engine.
      - say: >-
          Two are worth trying. Postgres full-text search needs no new service and gives stemming and
          ranking. Meilisearch adds typo tolerance but is another thing to run and keep in step. Fork this
          session and try each against last month's 200 commonest searches.
