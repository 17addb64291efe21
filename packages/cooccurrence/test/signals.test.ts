import { expect, test } from "vitest";
import { composition, createSignalDetector, SIGNALS, transfer } from "../src/index.js";

const detect = createSignalDetector();
const namesOf = (source, detector = detect) =>
  detector([source])
    .map(({ signal }) => signal)
    .sort()
    .join(" ");

const COMMANDS = {
  "git pull --ff-only": "ff-merge",
  "git merge --no-ff topic": "merge no-ff-merge",
  "git merge-base --is-ancestor a b": "merge-check",
  "git fetch && git rebase origin/main": "rebase",
  "git cherry-pick 1a2b3c4": "cherry-pick",
  "git worktree add ../topic": "worktree",
  'git tag -a v1.2.0 -m "deploy with netlify"': "version-tag",
  "gh release create v1.2.0": "gh-release release",
  "npm version minor": "version-bump",
  "git lfs push origin main": "lfs",
  "CI=1 npx wrangler   pages deploy dist 2>&1 | tail": "cloudflare-pages deploy wrangler",
  'curl "https://api.cloudflare.com/client/v4/zones"': "cloudflare-api",
  "npx wrangler dev -c wrangler.toml": "wrangler wrangler-config",
  "NETLIFY deploy --prod": "deploy netlify",
  "gh workflow run ci.yml": "gh-actions",
  "./scripts/deploy.sh staging": "deploy",
  "git push overleaf master": "overleaf-sync",
  "sudo docker compose up -d": "docker",
  "kubectl -n prod logs deploy/api": "kubernetes",
  "kubectl get deploy": "kubernetes",
  "helm upgrade --install api ./chart": "deploy kubernetes",
  "terraform -chdir=envs/prod apply": "terraform",
  "gh workflow run publish.yml --ref main": "gh-actions package-publish",
  "gh workflow run -R acme/shop deploy-staging.yml": "deploy gh-actions",
  "gh pr merge 12 --squash": "merge",
  "git -C ../shop pull --rebase": "rebase",
  "pnpm --filter api run deploy:prod": "deploy",
  "make -C infra plan deploy": "deploy",
  "bash scripts/release.sh": "release",
  "yarn prisma migrate deploy": "db-migration",
  "docker compose -f prod.yml exec -T web python manage.py migrate": "db-migration docker",
  "ssh -i key prod docker restart api": "docker",
  "cargo publish": "package-publish",
  "uv run alembic upgrade head": "db-migration",
  "bin/rails db:migrate": "db-migration",
};

test.each(Object.entries(COMMANDS))("%s fires %s", (command, signals) => {
  expect(namesOf({ command })).toBe(signals);
});

test("calls that are already split are tested in place of the command", () => {
  const calls = ["ssh prod", "grep deploy app.log", "docker pull api"];
  expect(namesOf({ command: "ssh prod 'grep deploy app.log && docker pull api'", calls })).toBe("docker");
});

test("every built-in signal has a command here", () => {
  expect(new Set(Object.values(COMMANDS).flatMap((signals) => signals.split(" ")))).toEqual(
    new Set(SIGNALS.map(({ name }) => name)),
  );
});

test.each([
  "grep -rn deploy src",
  "cat netlify.toml | head",
  'git commit -m "deploy after the rebase; docker build"',
  "git commit -F - <<'EOF'\nterraform apply\nEOF",
  "echo done # then deploy",
  "git log --oneline -- .github/workflows",
  "git checkout -b fix-deploy",
  "npm install wrangler",
  "npm publish --dry-run",
  "terraform --version",
  "git tag --list",
  "npm test > deploy.log",
  "git clone https://example.com/acme/shop-deploy.git",
  "ssh -i ~/.ssh/deploy-key deploy@prod uptime",
  "git push origin deploy",
  "git merge-base a b",
  "git merge-tree a b",
  "git rebase --abort",
  "git cherry-pick --skip",
  "git worktree list",
  "git tag -d v1.2.0",
  "gh release list",
  "gh release view v1",
  "gh run view 12 --job deploy",
  "gh workflow view deploy.yml",
  "gh api repos/acme/shop/contents/.github/workflows",
  "npx actionlint .github/workflows/ci.yml",
  "cargo test rebase",
  "pytest tests/test_deploy.py -k docker",
  "npm run test:deploy",
  "npm version",
  "docker ps",
  "bash -n scripts/deploy.sh",
  "shellcheck deploy.sh",
  "make -n deploy",
  "curl https://docs.netlify.com/deploy",
  "npx prisma migrate status",
  "mise install terraform kubectl",
  "node .claude/worktree/x.js",
])("%j only mentions a maneuver", (command) => {
  expect(namesOf({ command })).toBe("");
});

test.each([
  [".github/workflows/ci.yml", "gh-actions"],
  ["services/api/Dockerfile.prod", "docker"],
  ["k8s/api/ingress.yaml", "kubernetes"],
  ["envs/prod/main.tf", "terraform"],
  ["db/migrations/004_add_index.sql", "db-migration"],
  ["docs/how-to-deploy-with-docker.md", ""],
])("a change of %s fires %j", (file, signals) => {
  expect(namesOf({ file })).toBe(signals);
});

test("a user's signal is tested on calls, whole commands and paths, and can replace a built-in one", () => {
  const own = createSignalDetector({
    seed: /^make seed\b|^seeds\//g,
    dump: /pg_dump.*\| gzip/,
    deploy: /^ship\b/,
  });
  const sources = [
    { command: "cd db && make seed" },
    { file: "seeds/a.sql" },
    { command: "pg_dump x | gzip" },
    { command: "ship it" },
    { command: "npm run deploy" },
  ];
  expect(sources.map((source) => namesOf(source, own))).toEqual(["seed", "seed", "dump", "deploy", ""]);
});

/** Six sessions that run the commands, among twenty that do something else. */
function composed(commands, { detector = detect, others = ["git rebase main"] } = {}) {
  const maneuvers = Array.from({ length: 26 }, (_, at) =>
    detector((at < 6 ? commands : at === 6 ? others : ["git lfs pull"]).map((command) => ({ command }))).map(
      (firing) => ({ ...firing, project: "p", session: `s${at}` }),
    ),
  );
  return composition(maneuvers.flat()).edges.map(({ a, b }) => `${a} ${b}`);
}

test("signals compose when different calls of a session fire them", () => {
  expect(composed(["docker build . && terraform apply"])).toEqual(["docker terraform"]);
});

test("a signal makes no edge with one that it is nested in", () => {
  expect(composed(["wrangler pages deploy dist"])).toEqual([]);
  expect(composed(["git merge --ff-only topic"], { others: ["git pull --ff-only"] })).toEqual([]);
  expect(composed(["docker push api"], { detector: createSignalDetector({ push: /docker push/ }) })).toEqual(
    [],
  );
});

test("an event without a session counts for transfer, and not for composition", () => {
  const has = (project, ...signals) =>
    signals.map((signal) => ({ project, signal, companions: [], session: null }));
  const maneuvers = [...has("a", "1", "2", "3"), ...has("b", "1", "2", "3"), ...has("c", "4", "5", "6")];
  expect(transfer(maneuvers).edges).toMatchObject([{ a: "a", b: "b", k: 3 }]);
  expect(composition(maneuvers).documents).toBe(0);
});
