/** A kind of maneuver, and how to know it. */
export interface Signal {
  name: string;
  /** Tested on each program call of a command. */
  command?: RegExp;
  /** Tested on the path of each changed file. */
  file?: RegExp;
  /** The signals of which this one is a special case. */
  within?: readonly string[];
}

const WORKFLOWS = /\.github\/workflows/i;
const WRANGLER_CONFIG = /wrangler\.(?:toml|json)/i;

/** The built-in signals. */
export const SIGNALS: readonly Signal[] = [
  { name: "ff-merge", command: /--ff-only/i, within: ["merge"] },
  { name: "no-ff-merge", command: /\bmerge\s.*--no-ff/i, within: ["merge"] },
  { name: "merge", command: /\bgit merge\b/i },
  { name: "merge-check", command: /merge-base\s+--is-ancestor/i, within: ["merge"] },
  { name: "rebase", command: /\brebase\b/i },
  { name: "cherry-pick", command: /cherry-pick/i },
  { name: "worktree", command: /\bgit worktree\b/i },
  { name: "version-tag", command: /\bgit tag (?!-l\b|--(?:list|sort|contains|points-at)\b)/i },
  { name: "gh-release", command: /\bgh release\b/i },
  {
    name: "version-bump",
    command:
      /\b(?:npm|pnpm|yarn|poetry|hatch|uv|changeset) version\b|\bcargo set-version\b|\bbump[^.]{0,40}version|\bversion[^.]{0,40}bump/i,
  },
  { name: "lfs", command: /\bgit lfs\b|\blfs binaries\b/i },
  { name: "cloudflare-pages", command: /\bwrangler\S*\s+pages\s+deploy\b/i, within: ["wrangler", "deploy"] },
  { name: "cloudflare-api", command: /api\.cloudflare\.com/i },
  { name: "wrangler-config", command: WRANGLER_CONFIG, file: WRANGLER_CONFIG, within: ["wrangler"] },
  { name: "wrangler", command: /\bwrangler\b/i, file: WRANGLER_CONFIG },
  { name: "netlify", command: /\bnetlify\b/i, file: /(?:^|\/)netlify(?:\.toml$|\/)/i },
  {
    name: "gh-actions",
    command: /\.github\/workflows|\bgh (?:workflow run|run (?:rerun|watch))\b/i,
    file: WORKFLOWS,
  },
  {
    name: "deploy",
    // To kubectl, `deploy` is a noun, and before a slash it is a folder.
    command:
      /^(?!kubectl\b).*\bdeploy\b(?!\/)|^(?!.*--dry-run)(?:kubectl\b.* (?:apply|set image|rollout restart)|helm\b.* (?:upgrade|install)) |\bvercel\b.* --prod\b|^git push heroku\b/i,
  },
  { name: "overleaf-sync", command: /\boverleaf\b/i },
  {
    name: "docker",
    command: /(?<![\w./-])(?:docker|podman)(?:-compose)? /i,
    file: /(?:^|\/)(?:[^/]*\.)?Dockerfile(?:\.[^/]*)?$|(?:^|\/)(?:docker-)?compose(?:\.[^/]+)?\.ya?ml$/i,
  },
  {
    name: "kubernetes",
    command: /(?<![\w./-])(?:kubectl|helm|helmfile|kustomize|skaffold) /i,
    file: /(?:^|\/)(?:(?:k8s|kubernetes|helm)\/.*|kustomization|Chart)\.ya?ml$/i,
  },
  { name: "terraform", command: /(?<![\w./-])(?:terraform|terragrunt|tofu) /i, file: /\.tf(?:vars)?$/i },
  {
    name: "package-publish",
    command:
      /^(?!.*--dry-run).*\b(?:(?:npm|pnpm|yarn|bun|changeset|lerna|cargo|poetry|hatch|flit|uv|jsr)(?: run)?(?: -\S+)* publish|twine upload|gem push|nuget push|goreleaser release)\b/i,
  },
  {
    name: "db-migration",
    command:
      /\b(?:(?:prisma|drizzle-kit|knex|sequelize(?:-cli)?|typeorm|flyway|sqlx|diesel|atlas|artisan|manage\.py|supabase)\b.{0,40}\b(?:make)?migrat|alembic (?:upgrade|downgrade|revision)|liquibase (?:update|rollback)|(?:goose|dbmate|migrate)\b.{0,200} (?:up|down)\b|(?:prisma|supabase) db push|(?:db:|ecto\.)(?:migrate|rollback)|(?:npm|pnpm|yarn|bun|make|just)(?: run)? migrat)/i,
    file: /(?:^|\/)(?:migrations?|db\/migrate|alembic\/versions)\/.*\.(?:sql|py|rb|[cm]?[jt]s|go|php|exs|cs)$/i,
  },
];
