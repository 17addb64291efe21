title: Load test before Black Friday
project: shop-api
provider: claude
start: 2026-11-11T10:15:00Z
turns:
  - user: Black Friday is in two weeks. Load test staging at 5x normal and tell me what breaks first.
    steps:
      - run: k6 run --vus 400 --duration 5m load/browse-and-buy.js
        out: |
          http_req_duration: p(95)=8.41s
          http_req_failed: 11.20%
        exit: 99
      - run: kubectl -n staging logs deploy/shop-api --since=6m | tail -n 110
        out: |
          {{api 64}}
          2026-11-11T09:20:44.019Z ERROR req=90aa31be GET /orders 500 Error: timeout exceeded when trying to connect
          {{api 44}}
      - read: src/db/pool.ts
      - say: >-
          The database connection pool runs dry, and 11% of requests fail while waiting for one of its ten
          connections. The order history route holds them longest.
  - user: bump the pool to 100?
    steps:
      - read: src/orders/history.ts
        text: |
          export async function listOrders(customerId: number) {
            const orders = await db.many(ORDERS_FOR_CUSTOMER, [customerId]);
            for (const order of orders) order.items = await db.many(ITEMS_FOR_ORDER, [order.id]);
            return orders;
          }
      - think: Four pods at 100 would pass max_connections. The loop is the real cost.
      - say: >-
          No: four pods at 100 each would exceed the server's 200 connections. The real problem is an N+1 in
          `listOrders`, which runs one query for every order.
      - edit: src/orders/history.ts
        diff: |
          -  for (const order of orders) order.items = await db.many(ITEMS_FOR_ORDER, [order.id]);
          +  attachItems(orders, await db.many(ITEMS_FOR_ORDERS, [orders.map((order) => order.id)]));
      - edit: src/db/pool.ts
        diff: |
          -  max: 10,
          +  max: 20,
      - say: >-
          It now makes two queries however many orders there are, and the pool goes up modestly, to 20.
  - user: run it again
    steps:
      - run: >-
          docker buildx build --platform linux/amd64 -t registry.example.com/shop-api:2.11.0-rc1 --push . &&
          helm upgrade --install shop-api ./chart -n staging -f chart/values-staging.yaml --set
          image.tag=2.11.0-rc1 --wait
        out: |
          {{docker 16}}
          STATUS: deployed
      - run: k6 run --vus 400 --duration 5m load/browse-and-buy.js
        out: |
          http_req_duration: p(95)=212ms
          http_req_failed: 0.00%
      - commit: Load order items in one query
      - say: At five times normal traffic p95 is 212 ms with no failures.
