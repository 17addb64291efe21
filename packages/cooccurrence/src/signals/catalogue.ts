/** A kind of maneuver, and how to know it. */
export interface Signal {
  name: string;
  /** Tested on the forms of each program call, as {@link formsOf} gives them. */
  command?: RegExp;
  /** Tested on the path of each changed file. */
  file?: RegExp;
  /** The signals of which this one is a special case. */
  within?: readonly string[];
}

const WRANGLER_CONFIG = /(?:^|\/)wrangler\.(?:toml|jsonc?)$/i;

/** A call that starts with one of these patterns, unless it only rehearses or gives up. */
function acts(...starts: (RegExp | string)[]): RegExp {
  const start = starts.map((each) => (typeof each === "string" ? each : each.source)).join("|");
  return new RegExp(`^(?!.* (?:--dry-?run(?!=false)|--abort|--quit|--skip$)\\b)(?:${start})(?: |$)`, "i");
}

/** A task or workflow with this word in its name, such as `deploy:prod`, that is not merely about it, as `test-deploy` is. */
function taskTo(word: string): string {
  const about =
    "tests?|spec|check|lint|verify|validate|status|list|show|logs?|dry|plan|notes|changelog|docs?|config|build|setup";
  const part = (words: string) => `(?:\\S*[:_.-])?(?:${words})(?:[:_.-]\\S*)?`;
  return `(?:task|workflow) (?:\\S+[_-]and[_-]${word}|(?!${part(about)}(?: |$))${part(word)})`;
}

/** The built-in signals. */
export const SIGNALS: readonly Signal[] = [
  { name: "ff-merge", command: acts(/git (?:merge|pull) (?:.* )?--ff-only/), within: ["merge"] },
  { name: "no-ff-merge", command: acts(/git merge (?:.* )?--no-ff/), within: ["merge"] },
  { name: "merge", command: acts(/git merge|gh pr merge(?!.* --disable-auto)|glab mr merge/) },
  { name: "merge-check", command: acts(/git merge-base --is-ancestor/), within: ["merge"] },
  { name: "rebase", command: acts(/git rebase(?! --show)|git pull (?:.* )?(?:--rebase(?:=true)?|-r)/) },
  { name: "cherry-pick", command: acts(/git cherry-pick/) },
  { name: "worktree", command: acts(/git worktree (?:add|remove|move)/) },
  {
    name: "version-tag",
    command: acts(
      /git tag(?!.* (?:-[ldvn]\d*|--(?!annotate|sign|force|message)\S+)(?: |$)) (?:.* )?\S*[\d$]\S*/,
    ),
  },
  { name: "gh-release", command: acts(/gh release (?:create|upload|edit)/), within: ["release"] },
  {
    name: "release",
    command: acts(
      /gh release create|semantic-release|release-it|cargo release|(?:goreleaser|release-plz) release(?!.* --snapshot)/,
      taskTo("release"),
    ),
  },
  {
    name: "version-bump",
    command: acts(
      /(?:npm|pnpm|yarn|poetry|hatch|uv) version (?:.* )?(?:major|minor|patch|pre\w+|v?\d\S*|"?\$\S+|--(?:major|minor|patch))/,
      /(?:changeset|task) version|cargo set-version|bump(?:2|-my-)?version|bumpp|cz bump/,
      /task (?:bump|(?:bump|set)[:_-]version|version[:_-](?:bump|major|minor|patch))/,
    ),
  },
  { name: "lfs", command: acts(/git lfs (?!version|env)\S+/) },
  {
    name: "cloudflare-pages",
    command: acts(/wrangler pages (?:deploy|publish)/),
    within: ["wrangler", "deploy"],
  },
  { name: "cloudflare-api", command: /^(?:curl|wget|https?|xh) (?:.* )?https:\/\/api\.cloudflare\.com\//i },
  {
    name: "wrangler-config",
    command: /^wrangler .*wrangler\.(?:toml|json)/i,
    file: WRANGLER_CONFIG,
    within: ["wrangler"],
  },
  { name: "wrangler", command: /^wrangler /, file: WRANGLER_CONFIG },
  {
    name: "netlify",
    command: /^netlify(?:-cli)? /,
    file: /(?:^|\/)netlify(?:\.toml$|\/(?:edge-)?functions\/)/i,
  },
  {
    name: "gh-actions",
    command: acts(/gh (?:workflow (?:run|enable|disable)|run (?:rerun|watch|cancel))/),
    file: /(?:^|\/)\.github\/workflows\/[^/]+\.ya?ml$/i,
  },
  {
    name: "deploy",
    command: acts(
      /(?:wrangler(?: pages| versions)?|netlify(?:-cli)?|vercel|fly(?:ctl)?|firebase|serverless|sls|cdk|sam|sst|kamal|eb|azd|cap \S+) deploy/,
      /(?:gcloud (?:app|run|functions)|supabase functions|aws cloudformation) deploy|(?:railway|pulumi) up/,
      /kubectl (?:apply|set image|rollout restart)|helm (?:upgrade|install)|docker stack deploy/,
      /vercel (?:.* )?--prod|git push (?:-\S+ )*(?:heroku|dokku)|ansible-playbook (?:.* )?(?:\S*\/)?deploy\.ya?ml/,
      taskTo("(?:re)?deploy"),
    ),
  },
  {
    name: "overleaf-sync",
    command: acts(/git (?:push|pull|fetch|clone) (?:-\S+ )*(?:overleaf|\S*git\.overleaf\.com\S*)/),
  },
  {
    name: "docker",
    command: /^(?:docker|podman)(?:-compose)? (?!(?:compose |buildx )?(?:version|info)\b|(?:ps|images)\b)/,
    file: /(?:^|\/)(?:[^/]*\.)?Dockerfile(?:\.(?!(?:md|[jt]s|rs|go|py)$)[^/]*)?$|(?:^|\/)(?:docker-)?compose(?:\.[^/]+)?\.ya?ml$/i,
  },
  {
    name: "kubernetes",
    command: /^(?:kubectl|helm|helmfile|kustomize|skaffold) (?!version\b)/,
    file: /(?:^|\/)(?:(?:k8s|kubernetes|helm)\/.*|kustomization|Chart)\.ya?ml$/i,
  },
  { name: "terraform", command: /^(?:terraform|terragrunt|tofu) (?!-?version\b)/, file: /\.tf(?:vars)?$/i },
  {
    name: "package-publish",
    command: acts(
      /(?:npm|pnpm|yarn|bun|changeset|cargo|poetry|hatch|flit|uv|jsr|deno|vsce|task npm) publish/,
      /twine upload|gem push|(?:dotnet )?nuget push|goreleaser release(?!.* --snapshot)/,
      taskTo("publish"),
    ),
  },
  {
    name: "db-migration",
    command: acts(
      /(?:prisma|drizzle-kit|knex|sequelize(?:-cli)?|typeorm\S*|flyway|sqlx|diesel|atlas|artisan|manage\.py|django-admin|supabase|rails|mix) (?:-\S+ (?:\S+ )?)*(?:db:|ecto\.|make:?)?(?:migrat(?:e|ions?)|rollback)(?![: ](?:status|show|list|info))(?::\S+)?/,
      /alembic (?:-\S+ \S+ )*(?:upgrade|downgrade|revision)|liquibase (?:update|rollback)|(?:goose|dbmate|migrate) (?:.* )?(?:up|down)/,
      /(?:prisma|supabase) db push|drizzle-kit push|dotnet ef (?:database update|migrations add)/,
      taskTo("(?:migrat(?:e|ions?)|db:(?:rollback|push))"),
    ),
    file: /(?:^|\/)(?:migrations?|db\/migrate|alembic\/versions)\/(?:.*\.sql|(?:.*\/)?\D?\d[^/]*\.(?:py|rb|[cm]?[jt]s|go|php|exs|cs))$/i,
  },
];
