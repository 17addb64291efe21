title: Checkout browser test fails now and then
project: storefront
provider: codex
start: 2026-07-15T17:00:00Z
turns:
  - user: checkout.spec.ts is flaky on webkit, maybe one run in eight
    steps:
      - run: npx playwright test --project webkit --repeat-each 2
        out: |
          {{browser 22}}
            ✘ [webkit] › e2e/checkout.spec.ts:1:1 › places an order
              TimeoutError: locator.click: Timeout 30000ms exceeded.
              <div class="consent-overlay"> intercepts pointer events
          {{browser 16}}
        exit: 1
      - read: e2e/checkout.spec.ts
        text: |
          test("places an order", async ({ page }) => {
            await page.goto("/checkout");
            await page.getByRole("button", { name: "Pay now" }).click();
          });
      - think: The banner loads lazily. The test passes only if it clicks first.
      - say: >-
          The cookie consent banner loads late and covers the Pay now button. The test passes only when it
          wins that race.
  - user: "should I just set retries: 2 in the config"
    steps:
      - say: >-
          I would not: retries hide real failures as well. Start the test with consent already given and
          there is no race.
      - edit: e2e/checkout.spec.ts
        diff: |
          +  await page.context().addCookies([consentGiven]);
             await page.goto("/checkout");
      - run: npx playwright test e2e/checkout.spec.ts --project webkit --repeat-each 40
        out: |2
            40 passed (1.9m)
      - say: Forty passes in a row with the consent cookie set up front.
  - user: commit
    steps:
      - commit: Give consent before the checkout test
      - say: Committed.
