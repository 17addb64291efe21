// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are shell and source code.
import { noise } from "@backtrail/testing/secrets";
import { describe, expect, test } from "vitest";
import { createRedactor } from "../src/index.js";
import { expectHidden } from "./masking.js";

const S = `«${noise(24)}7x»`;
const P = "«Fake7pw99»";
const awsId = `«AKIA${noise(16, "ABCDEFGHIJ234567")}»`;

const FILES = [
  ...["API_KEY_PROD", "GITHUB_TOKEN_2", "AZURE_DEVOPS_PAT", "OPENAI_API_KEY_ACME", "DB_PW"].map(
    (name) => `${name}=${S}`,
  ),
  `apiKeyStaging: ${S}`,
  `env:\n  - name: DB_PASSWORD\n    value: ${P}\n  - name: PORT\n    value: "5432"`,
  `  - name: HOST\n    value: db1.example\n  - value: "${S}"\n    name: API_KEY`,
  `{\n  "name": "DB_PASSWORD",\n  "value": "${P}"\n},`,
  `machine api.example login ci password ${P}`,
  "machine api.example\n  login ci\n  password «swordfish»",
  `db.example:5432:shop:ci:${P}\n*:*:*:ann:«swordfish»`,
  `define( 'DB_PASSWORD', '${P}' );`,
  `FROM node\nENV DB_PASSWORD ${P}\nENV PORT 80`,
  `Access key ID,Secret access key\n${awsId},«${noise(20)}/${noise(19)}»`,
  `ann,${P},${awsId},«${noise(40)}»,https://123456789012.signin.aws.amazon.com/console`,
  "DB_PASSWORD=«correct horse battery staple»\nDB_PORT=5432",
  "DB_PASSWORD=«(a&b=c;d'e9]»",
  "db:\n  password: «correct horse battery staple»",
  `password: |\n  ${P}`,
  `requirepass ${P}`,
];

describe.each([
  ["as it is", (line) => line],
  ["numbered", (line, at) => `${String(at + 1).padStart(6)}\t${line}`],
  ["added in a diff", (line) => `+${line}`],
  ["removed in a diff", (line) => `-${line}`],
  ["found by grep", (line, at) => `conf/a.yml:${at + 1}:${line}`],
])("a file %s", (_, shown) => {
  test.each(FILES)("loses the secret in %j", (file) => expectHidden(file.split("\n").map(shown).join("\n")));
});

test.each([
  ` - name: DB_PASSWORD\n-  value: ${P}\n+  value: ${S}`,
  `[{"value":"${P}","name":"DB_PASSWORD"},{"name":"MODE","value":"fast1234"}]`,
  `{"Name":"/prod/db/password","Type":"SecureString","Value":"${P}"}`,
  `ParameterKey=DBPassword,ParameterValue=${P}`,
  `<add key="ApiKey" value="${S}" /><password>${P}</password>`,
  `os.getenv("DB_PASSWORD", "${P}")`,
  `os.environ.get('API_KEY', default='${S}')`,
  `process.env.JWT_SECRET ?? "${S}"`,
  `getenv('DB_PASSWORD') ?: '${P}'`,
  `ENV.fetch("DB_PASSWORD") { "${P}" }`,
  `env::var("API_KEY").unwrap_or_else(|_| "${S}".into())`,
  "POSTGRES_PASSWORD: ${DB_PASSWORD:-«swordfish»}",
  `CREATE USER ann WITH PASSWORD '${P}';`,
  "alter role ann password '«it''s odd»';",
  `ALTER USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY '${P}';`,
  `CREATE USER ann IDENTIFIED BY ${P};`,
  `aws configure set aws_secret_access_key ${S} --profile ci`,
  `npm config set //registry.example/:_authToken ${S}`,
  `gh secret set DEPLOY --body "${S}"`,
  `gh secret set NPM_TOKEN -b ${S}`,
  `echo ${S} | gh secret set DEPLOY`,
  `echo "${P}" | docker login -u ci --password-stdin`,
  `az login --service-principal -u app -p ${P} --tenant t`,
  `redis-cli -h cache -a ${P} ping`,
  `sqlcmd -S db -U sa -P '${P}'`,
  `docker exec db mysql -uroot -p${P} shop`,
  `htpasswd -bc users ann ${P}`,
  `curl -u "ann:«two words9»" host`,
  `curl -H "X-Api-Key:${S}" -H 'Authorization:Bearer ${S}' host`,
  `> Cookie: theme=dark; session=${S}; _csrf=${S}`,
  `Set-Cookie: sid=${S}; Path=/; HttpOnly`,
  `curl -b 'session=${S}' host`,
  `sql.Open("mysql", "root:${P}@tcp(db:3306)/shop")`,
  `git clone https://${S}@git.example/a.git`,
  `https://${S}:x-oauth-basic@git.example/a.git`,
  'SECRET_KEY="«a phrase with spaces»"',
  `curl -H "PRIVATE-TOKEN:«gl7Hk2Lq9Zx0Mv4»" host`,
  `Authorization: Token token="${S}"`,
  `define( 'DB_PASSWORD',            '${P}' );`,
  "define('NONCE_SALT', '«r|Jd8#kq0 )Lm2^vB7&Qw9»');",
  `HASH_SALT=${S} BOT_TKN=${S} DB_PASSWRD=${P}`,
  `encryptedPassword: "${S}"`,
  `#define WIFI_PASSWORD "${P}"`,
  "my password is «Tr0ub4dor».",
])("masks the secret in %j", expectHidden);

test("masks secrets that span the items of a JSON list", () => {
  const { redactJson } = createRedactor();
  const lists = (secret) =>
    JSON.stringify([
      ["+- name: DB_PASSWORD", `+  value: ${secret}`],
      ["redis-cli", "-a", secret],
    ]);
  expect(redactJson(lists("Fake7pw99"))).toBe(lists("[REDACTED:password]"));
});

test.each([
  "refreshToken = req.cookies?.['refresh_token']",
  "  privateKey: ed25519Seed,",
  'message: "--api-key requires a model"',
  "find /var/lib/mysql -perm 600",
  `docker://alpine:3.19@sha256:${noise(64, "0123456789abcdef")}`,
  ...[
    "Contraseña",
    "Mot de passe",
    "密码",
    "Пароль",
    "Passwort",
    "Must be 8 characters or more",
    "Champ obligatoire",
  ].map((label) => `{ password: "${label}" }`),
  "  password: The user's password",
  "  password: string | null",
  "hasToken: !!hasE2EToken,",
  "PASSWORD: 'passwordFactor',",
  " * - privateKey: 32-byte key",
  "{email:!0,password:!0,range:!0};e.password=null;let i=1",
  "TOKEN_URL=https://a.example/v2 PASSWORD_MIN_LENGTH=12 API_KEY_HEADER=X-Key1234 SECRET_NAME=shop1prod",
  "- name: MODE\n  value: fast1234\n- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n- name: A\n  value: b1234",
  'pick(user, "password", "email")',
  "src/a.ts:5432:error:code:TS2304x",
  "accessToken: 'mock-access-token'",
  "DB_PASSWORD=$(cat file) npm start",
  "pass redis-cli -a to log in",
  "Cookie: theme=dark",
  "secretKey: derivedKey32,",
  '#define AES_KEY_GEN 0x00001080UL\n#define BAD_PASSWORD 104\n#define SET_PW _IOW(1)\n#define TXT_PSK "PSK"',
  "enum { ECDHE_PSK = 347, NULL_PASSWORD = 1<<8, RSA_KEY = 0x00001A0FUL };",
  "passwd = passwd or opasswd",
  "connect(s3_session_auth=s3_session_auth, retries=2)",
  "{ privateKey: ecdsaP256Key, secret: hmac256, password: user1Password }",
  "The machine has a default login and password until boot.",
  'Error(\'Give "user and password" or "verifyUser"\')',
  'HEX_PAT = "[0-9a-f]{1,4}"; TOKEN = "(?:a|b)+"; password = "^.{8,}$"',
  "'password' => 'required|min:8', 'pwd' => ':****'",
  "@param password: 8-64 chars",
  "existingSecret: pg-creds-v2\nimagePullSecret: regcred1",
  '{ apiKey: "not-needed", secret: "ENC[AES256_GCM,data:Ab1c]", encryptedPrivateKey: "some-hex" }',
  '{ secret: "Geheimnis", apiKey: "API-Schlüssel" }',
  `token: "0x${noise(40, "0123456789abcdef")}"`,
  "SALT_ROUNDS=10 AUTH_KEY='put your unique phrase here'",
  "zero the private key: `signingKey.fill(0)`",
])("leaves %j alone", expectHidden);

describe("private tags", () => {
  test.each([
    "a «<private>one</private>» b «<PRIVATE>two\n\nlines</PRIVATE>» c",
    "a «<private>b <private>c</private> d</private>» e",
    "The <private> tag hides «<private>this</private>» only",
    "a title «<private> that was cut…»",
    "a «<private>never closed»\n\nnext paragraph",
    "«lost its start</private>» rest",
  ])("hide the text in %j", expectHidden);

  test.each([
    "what does the <private> tag do? Say more",
    "Use `<private>` to open, then write, and end with `</private>`.",
    "Wrap it in <private> and </private> tags",
    "The <private> tag opens it while the </private> tag ends it",
    'const a = s.indexOf("<private>");\nwork();\nconst b = s.indexOf("</private>");',
    "s.replace(/<private>[\\s\\S]*?<\\/private>/g, '');\nmore();",
    "Connecting to <private> failed: url=<private>, retrying\nnext line",
  ])("hide nothing in %j", expectHidden);
});
