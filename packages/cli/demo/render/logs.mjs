import { dice, hex } from "./seeded.mjs";

/** `<a|b>` picks a word, `<1..9>` a number, `<hex8>` digits; `<time>` moves on with each line. */
const TEMPLATES = {
  api: [
    "<time> INFO req=<hex8> GET </products|/cart|/orders|/health|/categories> 200 <3..180>ms",
    "<time> INFO req=<hex8> POST </cart/items|/orders|/coupons/apply> <200|201> <12..240>ms",
    "<time> DEBUG pool total=10 idle=<0..9> waiting=0",
    "<time> WARN req=<hex8> GET /products/<1000..9999> 404 not found",
  ],
  worker: [
    "[<time>: INFO/MainProcess] Task billing.<charge_invoice|send_receipt|render_invoice>[<hex8>] received",
    "[<time>: INFO/ForkPoolWorker-<1..4>] Task billing.<charge_invoice|send_receipt>[<hex8>] succeeded in 0.<100..999>s",
    "[<time>: INFO/ForkPoolWorker-<1..4>] invoice=<41000..58999> state=<open|paid|paid> amount_cents=<499..24999>",
    "[<time>: DEBUG/MainProcess] heartbeat ok, <0..12> tasks reserved",
  ],
  sync: [
    "time=<time> level=INFO msg=<upserted|unchanged|fetched> supplier=<north|harbor|alpine> sku=SKU-<10000..99999> qty=<0..400>",
    'time=<time> level=DEBUG msg="batch flushed" rows=<200..500> took=<20..300>ms',
  ],
  vitest: [
    " ✓ test/<cart|orders|products|categories|customers|shipping>/<create|update|list|remove|validate|routes>.test.ts (<2..19> tests) <4..900>ms",
  ],
  pytest: [
    "tests/test_<invoice|receipt|ledger|gateway|refund>.py::test_<creates|rejects|updates|lists>_<open|paid|void|empty>_<entry|account|batch> PASSED",
  ],
  browser: [
    "  ✓ [<chromium|firefox|webkit>] › e2e/<home|product|cart|account|category>.spec.ts:<8..140>:3 › <opens|shows|updates|sorts> the <list|page|header|total> (<300..4000>ms)",
  ],
  bundle: [
    "dist/assets/<Home|Product|Cart|Account|Category|Footer|Gallery|Orders>-<hex8>.<js|js|css>  <2..38>.<10..99> kB",
  ],
  terraform: [
    "module.<network|cluster|database|dns|storage>.aws_<subnet|route_table|security_group|iam_role|iam_policy>.<main|private|public|nodes>[<0..2>]: Refreshing state... [id=<hex12>]",
  ],
  kube: [
    "<1..59>m  Normal  <Scheduled|Pulled|Created|Started>  pod/<shop-api|billing-worker|stock-sync|storefront>-<hex8>-<hex5>  node-<1..6>",
  ],
  docker: [
    "#<3..14> sha256:<hex16> <1..48>.<1..9>MB <0..9>.<1..9>s done",
    "#<3..14> <CACHED|DONE 0.4s|DONE 2.1s|extracting layer|transferring context>",
  ],
  cargo: [
    "   Compiling <libc|memchr|serde|clap|regex|anyhow|flate2|itoa|bstr|syn|quote|cfg-if|crc32fast> v<0..2>.<0..12>.<0..30>",
  ],
};

/**
 * Replaces each `{{template count}}` in `text` with that many lines of routine output.
 * Times start an hour before `at`, in epoch milliseconds.
 */
export function expandLogs(text, seed, at) {
  const roll = dice(seed);
  const pick = (choices) => choices[roll(0, choices.length - 1)];
  let time = at - 3_600_000;
  const fill = (_, field) => {
    if (field === "time") {
      time += roll(50, 9000);
      return new Date(time).toISOString();
    }
    if (/^hex\d+$/.test(field)) return hex(`${seed}/${roll(0, 1e9)}`, Number(field.slice(3)));
    if (/^\d+\.\.\d+$/.test(field)) return roll(...field.split("..").map(Number));
    return pick(field.split("|"));
  };
  return text.replace(/\{\{([a-z]+) (\d+)\}\}/g, (_, name, count) => {
    if (!Object.hasOwn(TEMPLATES, name)) throw new Error(`there is no log template "${name}"`);
    const line = () => pick(TEMPLATES[name]).replace(/<([^>]+)>/g, fill);
    return Array.from({ length: Number(count) }, line).join("\n");
  });
}
