import { githubToken, hex, keyBody, keyLines, noise, tokens } from "@backtrail/testing/secrets";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../src/index.js";

const { redact, redactJson } = createRedactor();

/** The same text must come out alike as plain text, in a JSON line and in JSON inside that line. */
function expectMasked(text, want) {
  const nested = (cmd) => JSON.stringify({ arguments: JSON.stringify({ cmd }) });
  expect(redact(text)).toBe(want);
  expect(redact(want)).toBe(want);
  expect(redactJson(JSON.stringify({ text }))).toBe(JSON.stringify({ text: want }));
  expect(redactJson(nested(text))).toBe(nested(want));
}

describe("tokens", () => {
  test.each(tokens)("masks a %s wherever it stands", (rule, token) => {
    for (const around of [
      "§",
      "use § now.",
      "one\n§\ntwo",
      "f('§')",
      "KEY=§",
      "\u001b[32m§\u001b[0m",
      "密钥§。",
    ]) {
      expectMasked(around.replace("§", token), around.replace("§", `[REDACTED:${rule}]`));
    }
  });

  test.each([
    ["slack-webhook", "https://hooks.slack.com/services/", `T0${noise(8)}/B0${noise(9)}/${noise(24)}`],
    ["discord-webhook", "https://discord.com/api/webhooks/123456789012345678/", noise(68)],
    [
      "teams-webhook",
      "https://acme.webhook.office.com/webhookb2/",
      `${hex(32)}@${hex(31)}/IncomingWebhook/${hex(30)}`,
    ],
  ])("masks the secret part of a %s", (rule, address, secret) => {
    expectMasked(`post to ${address}${secret} now`, `post to ${address}[REDACTED:${rule}] now`);
  });

  test("masks a token on a removed diff line and in a remote", () => {
    expectMasked(`-${githubToken}`, "-[REDACTED:github-token]");
    expectMasked(`https://${githubToken}@example.com/a`, "https://[REDACTED:github-token]@example.com/a");
  });
});

describe("secrets known by their context", () => {
  const random = `${noise(30)}7x`;
  // The secret stands between « and ».
  test.each([
    ["password", "DB_PASSWORD=«hunter2» npm start"],
    ["password", "export PGPASSWORD=«swordfish»"],
    ["password", "POSTGRES_PASSWORD: «postgres»\nPOSTGRES_DB: shop"],
    ["password", "SMTP_PASS=«p@ss!w0rd#1»"],
    ["password", "db:\n  password: «swordfish»\n  port: 5432"],
    ["password", "the password: «hunter2», as agreed"],
    ["password", "**Password:** «Tr0ub4dor&3»"],
    ["password", "password = «s3cr3t-value»"],
    ["password", "password\t= «s3cr3t-value»"],
    ["password", 'password = "«correct horse battery staple»"'],
    ["password", 'const password: string = "«hunter2»";'],
    ["password", "'password' => '«it is \"odd\"»',"],
    ["password", 'config["password"] = "«a\\"b\\\\c»"; next()'],
    ["password", 'Output:\n{"user":"ann","password":"«hunter2»"}'],
    ["password", 'curl -d "{\\"password\\":\\"«hunter2»\\"}" localhost'],
    ["password", 'password="«cut-off-her»'],
    ["password", "Server=db;User Id=sa;Password=«Pa55w.rd»;Encrypt=true"],
    ["password", "login --password «hunter2» --verbose"],
    ["password", "login --db-password=«swordfish» --verbose"],
    ["password", "curl -s \\\n  -u ann:«hunter2» https://example.com"],
    ["password", "mysql -u root -p«hunter2» shop"],
    ["password", "sshpass -p '«hunter2»' ssh host"],
    ["password", `PASSWORD=«${noise(300)}» next`],
    ["secret", `API_KEY=«${random}»`],
    ["secret", "API_KEY=«fakevalue»"],
    ["secret", `aws_secret_access_key = «${noise(20)}/+${noise(18)}»`],
    ["secret", `CLOUDFLARE_API_TOKEN="«${random}»"`],
    ["secret", `TWILIO_AUTH_TOKEN=«${hex(32)}»`],
    ["secret", `SECRET_KEY_BASE=«${hex(128)}»`],
    ["secret", `AccountName=a;AccountKey=«${noise(86)}==»;EndpointSuffix=core`],
    ["secret", `Your API key: «${random}»`],
    ["secret", `AWS_SECRET_ACCESS_KEY=«/k3${noise(35)}4x»`],
    ["secret", `SECRET_KEY=«ab(c3!d*e5^f»`],
    ["secret", `x-api-key: «${random}»`],
    ["secret", `new Client({ apiKey: "«${random}»" })`],
    ["secret", `//example.com/:_authToken=«${random}»`],
    ["secret", `https://example.com/?access_token=«${random}»&page=2`],
    ["secret", `deploy --api-key «${random}»`],
    ["token", `token: «${random}»`],
    ["token", `MAPS_KEY=«${random}»`],
    ["token", `https://example.com/blob?sv=2024&sig=«${random}%3D»`],
    ["authorization", `curl -H "Authorization: Bearer «${random}»" localhost`],
    ["authorization", "Authorization: Basic «dXNlcjpwYXNz»"],
    ["authorization", `{ Authorization: 'token «${random}»' }`],
    ["authorization", `setHeader(name, "Bearer «${random}»")`],
    ["url-password", "postgres://u:«hunter2»@h/db"],
    ["url-password", "redis://:«swordfish»@cache:6379"],
    ["url-password", "amqp://u:«p@ss:word»@h/vhost and ann@example.com"],
    ["url-password", "mysql://u:«ab/cd+ef»@h/db"],
    ["url-password", "mysql://u:«12345»@h/db"],
  ])("masks a %s in %j", (rule, marked) => {
    expectMasked(marked.replace(/[«»]/g, ""), marked.replace(/«.*»/, `[REDACTED:${rule}]`));
  });
});

describe("private keys", () => {
  const MASK = "[REDACTED:private-key]";

  test.each(["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])(
    "masks a whole %s",
    (label) => expectMasked(`before\n${keyLines(label).join("\n")}\nafter`, `before\n${MASK}\nafter`),
  );

  test.each([
    [
      "line numbers",
      keyLines()
        .map((line, i) => `${String(i + 1).padStart(6)}→${line}`)
        .join("\n"),
      `     1→${MASK}`,
    ],
    [
      "diff marks",
      keyLines()
        .map((line) => `+${line}`)
        .join("\n"),
      `+${MASK}`,
    ],
    [
      "grep's prefixes",
      keyLines()
        .map((line, i) => `k/id.pem-${i}:${line}`)
        .join("\n"),
      `k/id.pem-0:${MASK}`,
    ],
    ["CRLF", keyLines().join("\r\n"), MASK],
    ["written-out newlines", `PRIVATE_KEY="${keyLines().join("\\n")}"`, `PRIVATE_KEY="${MASK}"`],
    ["spaces for newlines", keyLines().join(" "), MASK],
    ["PEM headers", keyLines().toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", "").join("\n"), MASK],
    ["a very short body", keyLines().toSpliced(1, 4).join("\n"), MASK],
    ["no end", `${keyLines().slice(0, -1).join("\n")}\ncommit ${hex(40)}`, `${MASK}\ncommit ${hex(40)}`],
    [
      "its first line cut",
      `${keyLines()[0]}\n${keyBody[0].slice(0, 20)}... [truncated]`,
      `${MASK}... [truncated]`,
    ],
    ["no start", `$ tail id\n${keyLines().slice(2).join("\n")}\nafter`, `$ tail id\n${MASK}\nafter`],
  ])("masks a key with %s", (_, text, want) => expectMasked(text, want));

  test("masks a key that a patch holds as one string a line", () => {
    const lines = [" before", ...keyLines().map((line) => `+${line}`), " after"];
    const masked = JSON.parse(redactJson(JSON.stringify({ lines })));
    expect(masked.lines).toEqual([" before", `+${MASK}`, ...Array(6).fill(MASK), " after"]);
  });
});

test.each([
  "const token = await getToken()",
  "password: string",
  "function login(password: string, token: Uint8Array) {",
  "apiKey = process.env.X",
  "API_KEY=process.env.API_KEY2",
  "token: user.token ?? 3",
  "this.password = password;",
  "connect(user=user, password=password)",
  "def open(self, name, pwd=None):",
  "password = hash(input2)",
  "{ password: hashedPassword, secret: config.secret }",
  "password: z.string().min(8),",
  'if (password === "hunter2" || token == "abc12345") {',
  'type={hidden ? "password" : "text"}',
  'print("password: " + value + "!")',
  'getpass("Password: ")',
  'errors = { password: "Password is required" }',
  'ACCESS_TOKEN = "access_token"',
  'apiKey: "OPENAI_API_KEY"',
  "e.token=1048576;switch(x){case 2:",
  "PASSWORD=$DB_PASSWORD TOKEN=$(cat file) SECRET= make",
  `token: $${"{{ secrets.GITHUB_TOKEN }}"}`,
  "API_KEY=<your key> API_KEY=your-api-key PASSWORD=******** SECRET=...",
  "Authorization: Bearer $TOKEN",
  "Bearer authentication-is-described below",
  "id-token: write",
  "credentials: 'same-origin'",
  "PWD=/home/dev/shop OLDPWD=/tmp",
  "Enter your password: then press return",
  "the --password flag is required",
  "--- PASS: TestLogin2 (0.01s)",
  "docker run -p 8080:80 -u 1000:1000 mysql",
  '"jsonwebtoken": "^9.0.2"',
  '{"input_tokens":5,"max_tokens":4096,"token":12345678}',
  `nextPageToken: "${noise(40)}" PUBLIC_KEY=${noise(40)} cacheKey: "${hex(32)}"`,
  "arn:aws:secretsmanager:eu-west-1:123456789012:secret:shop-a1B2c3",
  "http://localhost:5173/@vite/client ssh://git@example.com:22/a git@example.com:a/b.git",
  `postgres://u:$${"{PASSWORD}"}@h/db`,
  "task-runner-configuration-2024-final sk-learn-compatible-estimator npm_config_registry",
  `commit ${hex(40)} sha256:${hex(64)} 08c995dd-8a9c-4aec-aa8b-f7f1d12691a3`,
  `data:image/png;base64,${noise(200)}/AKIA${"B".repeat(16)}+${noise(200)}`,
  `gAAAAA${noise(200)}-sk-${noise(200)}`,
  `if (pem.startsWith("${keyLines()[0]}") && pem.endsWith("${keyLines().at(-1)}")) {`,
  keyLines("CERTIFICATE").join("\n"),
])("leaves %j alone", (text) => expectMasked(text, text));
