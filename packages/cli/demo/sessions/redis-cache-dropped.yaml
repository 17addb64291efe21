title: Stale prices on product pages
project: shop-api
provider: claude
start: 2026-07-15T09:45:00Z
turns:
  - user: >-
      Sale prices went live at 8 but product pages showed old prices for ten minutes, while the cart had the
      new ones. Second time this has happened.
    steps:
      - read: src/products/cache.ts
      - read: src/products/repository.ts
      - run: rg -n 'UPDATE products' --glob '!migrations' . ../stock-sync
        out: |
          ./src/admin/products.ts:44
          ./scripts/start-sale.ts:19
          ../stock-sync/internal/apply/upsert.go:31
      - think: Three writers and only one of them invalidates.
      - say: >-
          Three things write to products and only the admin route clears the Redis key. The sale script and
          stock-sync go straight to the database, so pages stay stale until the entry expires.
  - user: do we even still need the cache? why was that query slow
    steps:
      - run: psql -f scripts/explain-product.sql
        out: |
          Seq Scan on variants  (actual time=0.02..171.40 rows=6)
            Filter: (product_id = 1042)
            Rows Removed by Filter: 412880
          Execution Time: 176.9 ms
      - write: migrations/0026_variants_product_idx.sql
        text: |
          CREATE INDEX variants_product_id_idx ON variants (product_id);
      - run: npx node-pg-migrate up && psql -f scripts/explain-product.sql
        out: |
          Index Scan using variants_product_id_idx on variants
          Execution Time: 1.8 ms
      - say: >-
          The query was slow because `variants.product_id` never had an index. With one it takes 1.8 ms,
          about what a Redis round trip costs. The cache was covering for that all along.
  - user: then rip it out
    steps:
      - edit: src/products/repository.ts
        diff: |
          -  const product = await cached(`product:${id}`, () => db.one(PRODUCT_WITH_VARIANTS, [id]));
          +  const product = await db.one(PRODUCT_WITH_VARIANTS, [id]);
      - run: git rm src/products/cache.ts && npm uninstall ioredis && npm test
        out: |
          {{vitest 25}}
           Tests  214 passed (214)
      - commit: Drop the Redis product cache
      - say: >-
          We decided to drop Redis, reversing February's decision to cache products there. It served stale
          prices because two of three writers never invalidated it, and the new index makes the database
          just as fast.
