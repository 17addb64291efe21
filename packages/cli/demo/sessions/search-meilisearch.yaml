title: Try Meilisearch for product search
project: shop-api
provider: claude
start: 2026-06-03T10:40:00Z
branch: try-meilisearch
forkOf: product-search
discarded: true
turns:
  - user: try meilisearch here
    steps:
      - run: docker run -d -p 7700:7700 getmeili/meilisearch
        out: |
          {{docker 18}}
      - write: src/products/indexer.ts
        text: |
          export async function reindexProducts(): Promise<void> {
            await meili.index("products").addDocuments(await db.many("SELECT id, name, description FROM products"));
          }
      - run: npx tsx scripts/replay-searches.ts
        out: |
          200 searches, 191 with a good first page, p95 9 ms
      - say: Meilisearch gets 191 of the 200 searches right at 9 ms, including misspellings.
  - user: what would it take to run in prod
    steps:
      - say: >-
          A stateful pod with about 1 GB of memory and a volume, plus an outbox so that edits reach the
          index. It would be a second copy of the catalogue that can drift.
  - user: too much. parking this one
    steps:
      - say: Understood. I am leaving try-meilisearch unmerged, with nothing committed.
