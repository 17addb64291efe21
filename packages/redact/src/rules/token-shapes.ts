/**
 * A secret that is known by its shape: the rule's name, a head and a tail, both as regex sources.
 * The last character of the head is the anchor. A group in the tail must end the match, and is then all
 * that is masked. `peek` is a short condition that holds where the tail starts, for an anchor that is a
 * letter and so is common in base64.
 */
export type TokenShape = readonly [rule: string, head: string, tail: string, peek?: string];

const ALNUM = "[A-Za-z\\d]";
const WORD = "[\\w-]";
const HEX = "[a-f\\d]";

/** Unlike `{n,}`, this needs no backtracking stack, which a run of megabytes would overflow. */
function atLeast(count: number, characters: string): string {
  return `${characters}{${count}}${characters}*`;
}

function exactly(count: number, characters: string): string {
  return `${characters}{${count}}(?!${ALNUM})`;
}

/** The first shape that matches wins. After a `-`, `_` or `.` anchor, a tail has 16 characters or more. */
export function tokenShapes(): TokenShape[] {
  // Tells a key from a hyphenated name such as `sk-learn-compatible-estimator`.
  const random = `(?=${WORD}{0,40}?(?:[A-Z]|\\d[a-z]|\\d{4}))`;
  return [
    ["anthropic-key", "sk-", `ant-${atLeast(16, WORD)}`],
    ["openrouter-key", "sk-", `or-v1-${atLeast(32, ALNUM)}`],
    ["openai-key", "sk-", `${random}${atLeast(20, WORD)}`],
    ["xai-key", "xai-", atLeast(40, ALNUM)],
    ["perplexity-key", "pplx-", atLeast(40, ALNUM)],
    ["groq-key", "gsk_", atLeast(40, ALNUM)],
    ["replicate-token", "r8_", atLeast(36, ALNUM)],
    ["huggingface-token", "hf_", atLeast(30, ALNUM)],
    ["aws-access-key", "A[KS]IA", exactly(16, "[A-Z\\d]"), "[A-Z\\d]{16}"],
    ["github-token", "gh[pousr]_", `${random}${exactly(36, "\\w")}`],
    ["github-token", "gh[pousr]_", atLeast(20, ALNUM)],
    ["github-token", "github_pat_", `${random}${atLeast(22, "\\w")}`],
    ["gitlab-token", "gl(?:pat|dt|rt|ptt|cbt|oas)-", `${atLeast(20, WORD)}(?:\\.\\d\\d\\.${ALNUM}+)?`],
    ["google-api-key", "A", `Iza${atLeast(30, WORD)}`, "Iza"],
    ["google-oauth-secret", "GOCSPX-", atLeast(20, WORD)],
    ["google-oauth-token", "ya29\\.", `(?:c\\.)?${atLeast(20, WORD)}`],
    ["slack-token", "x(?:ox[abeoprs]|app)-", `\\d${atLeast(15, WORD)}`],
    ["slack-webhook", "hooks\\.", `slack\\.com/(?:services|workflows|triggers)/(${atLeast(20, "[\\w/]")})`],
    ["discord-webhook", "discord(?:app)?\\.", `com/api/webhooks/\\d{5,24}/(${atLeast(20, WORD)})`],
    ["teams-webhook", "webhook\\.", `office\\.com/webhookb2/(${atLeast(40, "[\\w@/-]")})`],
    ["telegram-token", "(?:bot)?\\d{8,10}:A", `A${atLeast(32, WORD)}`, "A"],
    ["stripe-key", "[sr]k_(?:live|test|prod)_", atLeast(16, ALNUM)],
    ["webhook-secret", "whsec_", `${atLeast(24, "[A-Za-z\\d+/]")}={0,2}`],
    ["npm-token", "npm_", atLeast(30, ALNUM)],
    ["pypi-token", "pypi-", `Ag${atLeast(30, WORD)}`],
    ["rubygems-key", "rubygems_", atLeast(48, HEX)],
    ["docker-token", "dckr_[po]at_", atLeast(24, WORD)],
    ["sendgrid-key", "SG\\.", `${WORD}{16,32}\\.${atLeast(16, WORD)}`],
    ["twilio-key", "SK", exactly(32, HEX), `${HEX}{32}`],
    ["azure-secret", "[\\w.~-]{3}\\dQ~", atLeast(31, "[\\w.~-]")],
    ["digitalocean-token", "do[opr]_v1_", atLeast(40, HEX)],
    ["cloudflare-token", "cf(?:k|ut|at)_", atLeast(40, ALNUM)],
    ["vercel-token", "vc[piark]_", atLeast(24, ALNUM)],
    ["netlify-token", "nfp_", atLeast(36, ALNUM)],
    ["supabase-key", "sbp_", `(?:oauth_|v0_)?${atLeast(40, ALNUM)}`],
    ["supabase-key", "sb_secret_", atLeast(20, WORD)],
    ["shopify-token", "shp(?:at|ca|pa|ss)_", atLeast(32, ALNUM)],
    ["linear-key", "lin_api_", atLeast(32, ALNUM)],
    ["notion-token", "ntn_", atLeast(40, ALNUM)],
    ["sentry-token", "sntry[su]_", atLeast(40, "[\\w+/=]")],
    ["grafana-token", "gl(?:c|sa)_", atLeast(32, "[\\w+/=]")],
    ["atlassian-token", "A", `TATT3${atLeast(40, "[\\w=-]")}`, "TATT3"],
    ["1password-token", "ops_", `ey${atLeast(100, "[\\w+/=-]")}`],
    ["vault-token", "hv[sbr]\\.", `${random}${atLeast(24, WORD)}`],
    ["tailscale-key", "tskey-", `${random}${atLeast(24, WORD)}`],
    ["age-key", "AGE-", `SECRET-KEY-(?:PQ-)?1${atLeast(50, "[A-Z\\d]")}`],
    [
      "jwt",
      "eyJ",
      `${WORD}{8,2048}\\.(?:${atLeast(8, WORD)}|e30|(?=\\.${WORD}{8}))(?:\\.${WORD}+|\\.(?=\\.)){0,4}`,
    ],
  ];
}
