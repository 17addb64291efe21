import { hex, noise } from "@backtrail/testing/secrets";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { createRedactor } from "../src/index.js";

const config = { rules: [{ id: creator.meta.id, rule: creator }] };
const findings = async (content) =>
  (await lintSource({ source: { content, filePath: "a.txt", contentType: "text" }, options: { config } }))
    .messages;
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const base64 = (value) => Buffer.from(JSON.stringify(value)).toString("base64");

// Each row is a text, with § where its secret stands.
test.each([
  ["AWS_SECRET_ACCESS_KEY=§", noise(40)],
  ["§", `npm_${noise(36)}`],
  ["https://§:x-oauth-basic@github.com/a/b", hex(40)],
  ["§", `xoxb-${noise(12, "123456789")}-${noise(24)}`],
  ["https://hooks.slack.com/services/§", `T${noise(8)}/B${noise(9)}/${noise(24)}`],
  ["https://ann:§@shop.example.com", noise(14)],
  ["§", `sk-${noise(20)}T3Blbk${"FJ"}${noise(20)}`],
  ["§", `sk-ant-api03-${noise(93)}AA`],
  ["§", `lin_api_${noise(40)}`],
  [`${pem("BEGIN")}\n§\n${pem("END")}`, `MIIE${noise(200)}`],
  ["§", `SG.${noise(22)}.${noise(43)}`],
  ["§", `shpat_${hex(32)}`],
  ["§", `ghs_${noise(18)}_${noise(17)}`],
  ["§", `github_pat_${noise(22)}_${noise(59)}`],
  ["§", `ops_${base64({ a: noise(120), b: [1] })}`],
  ["mongodb+srv://ann:§@db.example.net/shop", noise(15)],
  ["postgresql://ann:§@db.example.net/shop", noise(16)],
])("masks what secretlint's recommended preset finds in %j (%#)", async (around, secret) => {
  const text = around.replace("§", secret);
  const masked = createRedactor().redact(text);
  expect(await findings(text)).not.toEqual([]);
  expect(masked).not.toContain(secret.slice(-12));
  expect(await findings(masked.replace(/\[REDACTED:[a-z\d-]+\]/g, " "))).toEqual([]);
});
