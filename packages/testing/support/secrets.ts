import { createHash } from "node:crypto";

const ALNUM = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** The same random-looking text on every run. No whole secret stands in the source. */
export function noise(length, alphabet = ALNUM, seed = "") {
  const bytes = createHash("shake256", { outputLength: length }).update(`${length}${seed}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export const hex = (length) => noise(length, "0123456789abcdef");
const upper = (length) => noise(length, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export const githubToken = `ghp_${noise(36)}`;

export const tokens = [
  ["anthropic-key", `sk-ant-api03-${noise(40)}_-${noise(51)}AA`],
  ["openai-key", `sk-${noise(48)}`],
  ["openai-key", `sk-proj-${noise(70)}_${noise(80)}`],
  ["openrouter-key", `sk-or-v1-${hex(64)}`],
  ["xai-key", `xai-${noise(80)}`],
  ["perplexity-key", `pplx-${noise(48)}`],
  ["groq-key", `gsk_${noise(52)}`],
  ["replicate-token", `r8_${noise(37)}`],
  ["huggingface-token", `hf_${noise(34)}`],
  ["aws-access-key", `AKIA${upper(16)}`],
  ["aws-access-key", `ASIA${upper(16)}`],
  ["github-token", githubToken],
  ["github-token", `github_pat_${noise(22)}_${noise(59)}`],
  ["gitlab-token", `glpat-${noise(20)}`],
  ["google-api-key", `AIza${noise(35)}`],
  ["google-oauth-secret", `GOCSPX-${noise(28)}`],
  ["google-oauth-token", `ya29.${noise(120)}`],
  ["slack-token", `xoxb-${noise(12, "123456789")}-${noise(24)}`],
  ["telegram-token", `${noise(10, "123456789")}:AA${noise(33)}`],
  ["stripe-key", `sk_live_${noise(24)}`],
  ["stripe-key", `rk_test_${noise(99)}`],
  ["webhook-secret", `whsec_${noise(32)}`],
  ["npm-token", `npm_${noise(36)}`],
  ["pypi-token", `pypi-Ag${noise(150)}`],
  ["rubygems-key", `rubygems_${hex(48)}`],
  ["docker-token", `dckr_pat_${noise(27)}`],
  ["sendgrid-key", `SG.${noise(22)}.${noise(43)}`],
  ["twilio-key", `SK${hex(32)}`],
  ["azure-secret", `${noise(3)}8Q~${noise(34)}`],
  ["digitalocean-token", `dop_v1_${hex(64)}`],
  ["cloudflare-token", `cfut_${noise(48)}`],
  ["vercel-token", `vcp_${noise(56)}`],
  ["netlify-token", `nfp_${noise(36)}`],
  ["supabase-key", `sbp_${hex(40)}`],
  ["supabase-key", `sb_secret_${noise(31)}`],
  ["shopify-token", `shpat_${hex(32)}`],
  ["linear-key", `lin_api_${noise(40)}`],
  ["notion-token", `ntn_${noise(46)}`],
  ["sentry-token", `sntryu_${hex(64)}`],
  ["grafana-token", `glsa_${noise(32)}_${hex(8)}`],
  ["atlassian-token", `ATATT3${noise(170)}=${upper(8)}`],
  ["vault-token", `hvs.${noise(90)}`],
  ["tailscale-key", `tskey-auth-${noise(12)}-${noise(32)}`],
  ["age-key", `AGE-SECRET-KEY-1${upper(58)}`],
  ["jwt", `${base64url({ alg: "HS256" })}.${base64url({ sub: "someone" })}.${noise(43)}`],
];

export const keyBody = [
  ...["a", "b", "c", "d"].map((seed) => noise(64, `${ALNUM}+/`, seed)),
  `${noise(22)}==`,
];

export function keyLines(label = "RSA PRIVATE KEY") {
  return [`-----BEGIN ${label}-----`, ...keyBody, `-----END ${label}-----`];
}
