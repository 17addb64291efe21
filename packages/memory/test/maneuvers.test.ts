import { Home, memoryOf, temporaryHome } from "@backtrail/testing/home";
import { claude, codex } from "@backtrail/testing/transcripts";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Memory } from "../src/index.js";
import { cooccurrenceGraphSchema, maneuversResultSchema, relatedResultSchema } from "../src/schemas.js";

const noon = (day) => Date.UTC(2026, 0, 1 + day, 12);
const on = (day, project, start = claude) =>
  start(`${project}-${day}`, { cwd: `/work/${project}`, at: noon(day) }).prompt(`work on ${project} ${day}`);
const days = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);
const signalsOf = ({ signals }) => signals.map(({ signal }) => signal);

describe("in a month of five projects", () => {
  const home = new Home();
  let memory: Memory;
  afterAll(() => home.dispose());
  beforeAll(async () => {
    const ship = (session, day) =>
      session
        .run(`docker build -t api:${day} .`, "ok")
        .run("cd infra && terraform apply", "ok")
        .run(`npm run deploy -- ${day}`, "ok", day === 5 ? 1 : 0);
    home
      .configure({ aliases: { backend: ["shop-api"] }, signals: { seed: "^make seed" } })
      .save(
        ...days(30).map((day) =>
          on(day, "notes").run("git rebase main", "ok").run("grep deploy notes.md", "deploy"),
        ),
        ...days(6).flatMap((day) => [
          ship(on(day, "shop-api"), day),
          on(day, "shop-web", codex),
          on(day, "Downloads"),
        ]),
        ship(on(20, "blog"), 20),
        on(21, "tools")
          .run("cargo publish && git tag v1 && make seed", "ok")
          .run("kubectl apply -f x", "no", 1)
          .run("kubectl get pods", "ok"),
        on(22, "notes")
          .tool("WebSearch", { query: "how to deploy with netlify" }, "netlify deploy")
          .reply("Run `netlify deploy`."),
      );
    memory = await home.refreshed({ env: { TZ: "UTC" } });
  });

  test("related gives the project of the same days, but no daily project and no mere folder", async () => {
    const found = relatedResultSchema.parse(await memory.related("shop-api"));
    expect(found).toMatchObject({ project: "shop-api", activeDays: 6, totalDays: 30, note: null });
    expect(found.related).toEqual([{ project: "shop-web", k: 6, llr: 30.02 }]);
  });

  test.each([
    ["SHOP-WEB", "shop-web"],
    ["api", "shop-api"],
    ["my-blog-2", "blog"],
    ["backend", "shop-api"],
    ["/work/tools", "tools"],
    ["o", "notes"],
  ])("%s names %s", async (asked, project) => {
    expect((await memory.related(asked)).project).toBe(project);
  });

  test("with no name, the directory tells the project", async () => {
    expect((await memory.related(undefined, { cwd: "/work/shop-web" })).related).toMatchObject([
      { project: "shop-api" },
    ]);
  });

  test.each([
    ["notes", "active on each of the 30 days"],
    ["blog", "too little history of blog"],
    ["xyz", 'no project "xyz". The most active are notes, '],
  ])("an empty answer for %s says why", async (project, why) => {
    expect(await memory.related(project)).toMatchObject({ related: [], note: expect.stringContaining(why) });
  });

  test("a profile holds what ran, and names the project that shares it", async () => {
    const found = maneuversResultSchema.parse(await memory.maneuvers("shop-api"));
    expect(signalsOf(found)).toEqual(["deploy", "docker", "terraform"]);
    expect(found.peers).toMatchObject([{ project: "blog", k: 3, shared: ["deploy", "docker", "terraform"] }]);
    expect(signalsOf(await memory.maneuvers("notes"))).toEqual(["rebase"]);
  });

  test("a signal tells who runs it, what it composes with, and the last commands that succeeded", async () => {
    const [deploy] = (await memory.maneuvers(undefined, { signal: "DEPLOY", limit: 2 })).signals;
    expect(deploy.projects.slice(0, 2)).toEqual([
      { project: "shop-api", sessions: 6 },
      { project: "blog", sessions: 1 },
    ]);
    expect(deploy.composesWith.map(({ signal }) => signal)).toEqual(["docker", "terraform"]);
    expect(deploy.commands).toMatchObject([
      { command: "npm run deploy -- 20", project: "blog" },
      { command: "npm run deploy -- 4", project: "shop-api", directory: "/work/shop-api" },
    ]);
    expect(JSON.stringify(await memory.context(deploy.commands[1].shortRef))).toContain(
      "npm run deploy -- 4",
    );
  });

  test("a project narrows the commands, each of which is given once, with its directory", async () => {
    const [{ commands }] = (await memory.maneuvers("shop-api", { signal: "terra" })).signals;
    expect(commands).toMatchObject([
      {
        command: "terraform apply",
        directory: "/work/shop-api/infra",
        timestamp: expect.stringContaining("2026-01-06"),
      },
    ]);
  });

  test("an unknown signal is answered with those that have fired", async () => {
    expect((await memory.maneuvers(undefined, { signal: "netlify" })).note).toMatch(
      /matches "netlify".* deploy, docker, .*seed/,
    );
  });

  test("the whole graph holds the three edge sets, and no command", async () => {
    const graph = cooccurrenceGraphSchema.parse(await memory.cooccurrence());
    expect(graph.projects.edges).toMatchObject([{ a: "shop-api", b: "shop-web", stable: true }]);
    expect(graph.maneuvers.composition[0]).toMatchObject({ a: "docker", b: "terraform", k: 7 });
    expect(graph.maneuvers.transfer).toMatchObject([{ a: "blog", b: "shop-api" }]);
    expect(graph.maneuvers.uses).toContainEqual({
      project: "shop-api",
      signal: "docker",
      sessions: 6,
      sessionId: "shop-api-5",
    });
    expect(JSON.stringify(graph)).not.toContain("apply");
  });

  test.each([
    ["related", "", {}],
    ["related", "blog", { limit: 0 }],
    ["maneuvers", "blog", { signal: "" }],
  ])("%s refuses %j with %j", async (method, project, options) => {
    await expect(memory[method](project, options)).rejects.toMatchObject({ code: "invalid_argument" });
  });
});

test("a short history says that it is too short", async () => {
  const memory = await memoryOf(on(0, "a").run("docker build .", "ok"), on(0, "b"));
  expect((await memory.related("a")).note).toContain("too little history");
  expect((await memory.maneuvers("a")).note).toContain("too little history");
  expect((await (await temporaryHome().open()).related("a")).note).toContain("no history");
});

test("days are the reader's own", async () => {
  const at = (time, project) => claude(project, { cwd: `/work/${project}`, at: time }).turn(project);
  const home = temporaryHome(at("2026-03-01T23:30:00Z", "a"), at("2026-03-02T00:30:00Z", "b"));
  const daysIn = async (TZ) => (await (await home.refreshed({ env: { TZ } })).cooccurrence()).meta.n_days;
  expect([await daysIn("Etc/UTC"), await daysIn("Asia/Kathmandu"), await daysIn("America/Denver")]).toEqual([
    2, 1, 1,
  ]);
});

test("clones of one repository are one project, and two repositories of one name are two", async () => {
  const clone = (cwd, remote) =>
    codex(
      cwd.replaceAll("/", "-"),
      { cwd },
      { git: { repository_url: `https://example.com/${remote}` } },
    ).turn(cwd);
  const memory = await memoryOf(
    clone("/a/shop", "x/shop"),
    clone("/b/shop2", "x/shop"),
    clone("/a/api", "x/api"),
    clone("/b/api", "y/api"),
  );
  const { nodes } = (await memory.cooccurrence()).projects;
  expect(nodes.map(({ id }) => id)).toEqual([
    "example.com/x/api",
    "example.com/y/api",
    expect.stringMatching(/^shop/),
  ]);
});

test("a signal that is added to config.json later applies to old history", async () => {
  const home = temporaryHome(on(0, "a").run("just ship", "ok"));
  expect(signalsOf(await (await home.refreshed()).maneuvers("a"))).toEqual([]);
  home.configure({ signals: { ship: "(?i)JUST ship" } });
  expect(signalsOf(await (await home.refreshed()).maneuvers("a"))).toEqual(["ship"]);
});

test("a command that acts is shown ahead of later ones that only inspect, or may have failed", async () => {
  const memory = await memoryOf(
    on(0, "a").run("kubectl scale api --replicas 2", "ok"),
    on(1, "a").run("kubectl -n prod get pods", "ok").run("kubectl delete pod api || true", "ok"),
  );
  expect((await memory.maneuvers("a")).signals).toMatchObject([
    { commands: [{ command: "kubectl scale api --replicas 2", calls: ["kubectl scale api --replicas 2"] }] },
  ]);
});

test("a profile gives each kind of routine command as it last succeeded, ready to paste", async () => {
  const memory = await memoryOf(
    on(0, "a")
      .run("npm test 2>&1 | tail -5", "Tests: 4 passed, 4 total")
      .run("make test | tail -1", "Done in 2s")
      .run("npm run lint || true", "ok"),
    on(1, "a")
      .run("npm test", "ok")
      .run("npm test -- src/cart.test.ts", "ok")
      .run("cd api && DB=local timeout 60 npm run test:integration 2>&1 | tail", "Tests: 2 passed, 2 total")
      .run("npm run dev", "ok")
      .run("cd /tmp/trial && npm run build", "ok"),
    on(2, "a").run("npm run test:integration", "no", 1).run("npx playwright test cart.spec.ts", "ok"),
  );
  expect(maneuversResultSchema.parse(await memory.maneuvers("a")).routines).toMatchObject([
    { kind: "test", command: "npm test", directory: "/work/a", sessions: 2 },
    { kind: "integration test", command: "cd api && DB=local npm run test:integration" },
    { kind: "e2e test", command: "npx playwright test cart.spec.ts" },
  ]);
  expect((await memory.maneuvers("a", { signal: "integration" })).routines).toHaveLength(1);
});

test("a signal is found after a long here-document", async () => {
  const memory = await memoryOf(
    on(0, "a").run(`cat > notes <<EOF\n${"deploy\n".repeat(500)}EOF\ncargo publish`, "ok"),
  );
  expect((await memory.maneuvers("a")).signals).toMatchObject([
    { signal: "package-publish", commands: [{ command: expect.stringMatching(/\.\.\.$/) }] },
  ]);
});

test.each([
  ["cd ../blog && terraform apply && npm test", [], []],
  ["cd ~/blog; terraform apply; npm test", [], []],
  ["git -C ../blog rebase main && terraform apply", ["terraform"], []],
  ["terraform apply && cd /work/blog && git rebase main", ["terraform"], []],
  ["npm --prefix ../blog test", [], []],
  ["cd ../shop.worktrees/cart && git rebase main && npm test", ["rebase"], ["npm test"]],
  ["git -C infra rebase main", ["rebase"], []],
])("of `%s`, only what ran in the project counts for it", async (command, signals, routines) => {
  const found = await (await memoryOf(on(0, "shop").run(command, "ok"))).maneuvers("shop");
  expect(signalsOf(found)).toEqual(signals);
  expect(found.routines.map((each) => each.command)).toEqual(routines);
});

test("a call whose working directory is another project's is no maneuver of this one", async () => {
  const input = JSON.stringify({ command: "terraform apply", workdir: "/work/blog" });
  const session = on(0, "shop", codex)
    .item("function_call", { name: "shell", call_id: "away", arguments: input })
    .item("function_call_output", { call_id: "away", output: "ok" })
    .run("git rebase main", "ok");
  expect(signalsOf(await (await memoryOf(session)).maneuvers("shop"))).toEqual(["rebase"]);
});
