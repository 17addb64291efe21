title: Flaky coupon expiry test
project: shop-api
provider: claude
start: 2026-03-12T15:30:00Z
turns:
  - user: >-
      coupons.test.ts failed on CI again and passed on rerun. Third time this month. Please find out why
      it's flaky.
    steps:
      - run: gh run view 5120 --log-failed
        out: |
          {{vitest 34}}
           FAIL  test/coupons.test.ts > accepts a coupon on its last day
          AssertionError: expected 'expired' to be 'valid'
          {{vitest 18}}
           Tests  1 failed | 203 passed (204)
      - run: gh run list --status failure --json createdAt --jq '.[].createdAt'
        out: |
          2026-03-11T23:21:40Z
          2026-03-06T23:48:02Z
          2026-03-02T23:05:19Z
      - think: All three are in the hour before midnight UTC, which is already tomorrow in Berlin.
      - read: test/coupons.test.ts
        text: |
          test("accepts a coupon on its last day", () => {
            const today = new Date().toISOString().slice(0, 10);
            expect(couponStatus({ validUntil: today })).toBe("valid");
          });
      - say: >-
          It is not random: it fails between 23:00 and midnight UTC. The test takes today's date in UTC,
          while `couponStatus` compares in the shop's time zone, Europe/Berlin, where it is already the next
          day.
  - user: so is the code wrong or the test?
    steps:
      - read: src/coupons/status.ts
        text: |
          export function couponStatus(coupon: Coupon): "valid" | "expired" {
            return shopDate(new Date()) <= coupon.validUntil ? "valid" : "expired";
          }
      - say: >-
          The test. Coupons are meant to end at midnight shop time, and they do. The test should not depend
          on the wall clock at all.
  - user: fix it
    steps:
      - edit: test/coupons.test.ts
        diff: |
          -  const today = new Date().toISOString().slice(0, 10);
          +  vi.setSystemTime("2026-03-10T22:59:00Z");
          +  const today = "2026-03-10";
      - run: >-
          for i in $(seq 50); do npx vitest run test/coupons.test.ts --silent || break; done | tail -n 2
        out: |2
           Test Files  1 passed (1)
           Tests  9 passed (9)
      - commit: Freeze the clock in the coupon expiry test
      - say: >-
          The flaky coupon test now pins the clock with `vi.setSystemTime`, one minute before the coupon
          ends. Fifty runs in a row passed.
