import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { claude, cli, Home, isWindows, temporaryHome } from "@backtrail/testing/cli";
import { explore, type Served } from "@backtrail/testing/explore";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ROUTES, WRITES } from "../src/api/routes.js";
import { soon } from "./support/browser.js";

const session = claude("lockfile").turn("Why is the lockfile stale?", "Two package managers wrote it.");
const home = new Home().save(
  session,
  claude("other", { cwd: "/work/blog" }).turn("Is this lockfile needed?"),
);
let server: Served;
beforeAll(async () => {
  server = await explore(home);
  await server.indexed();
});
afterAll(async () => {
  await server.stop();
  await home.dispose();
});

async function running(...args: Parameters<typeof explore>) {
  const started = await explore(...args);
  onTestFinished(async () => void (await started.stop()));
  return started;
}

describe("the port", () => {
  test.each([...Object.keys(ROUTES), "status"])("/api/%s needs the token, as a bearer", async (name) => {
    const method = name in WRITES ? "POST" : "GET";
    for (const [query, headers] of [
      ["", {}],
      ["", { Authorization: "Bearer wrong" }],
      [`?token=${server.token}`, {}],
    ]) {
      const { status, body } = await server.send(`/api/${name}${query}`, { method, headers });
      expect([status, JSON.parse(body).code]).toEqual([401, "unauthorized"]);
    }
  });

  test.each([
    ["a foreign Origin", "GET", { Origin: "https://shop.example" }],
    ["an opaque Origin", "GET", { Origin: "null" }],
    ["another port's Origin", "GET", { Origin: "http://127.0.0.1:1" }],
    ["a preflight", "OPTIONS", { Origin: "https://shop.example", "Access-Control-Request-Method": "GET" }],
    ["a foreign Host", "GET", { Host: "shop.example" }],
    ["a Host that only starts like ours", "GET", { Host: "127.0.0.1.shop.example" }],
  ])("refuses %s even with the token, and allows no other origin", async (_, method, headers) => {
    for (const path of ["/", "/api/search?q=lockfile"]) {
      const answer = await server.send(path, { method, headers: { ...server.authorized, ...headers } });
      expect([answer.status, JSON.parse(answer.body).code]).toEqual([403, "forbidden"]);
      expect(Object.keys(answer.headers).filter((name) => name.startsWith("access-control"))).toEqual([]);
    }
  });

  test.each(["127.0.0.1", "localhost"])(
    "answers its own page at %s, with a strict policy and no CORS",
    async (name) => {
      const Host = `${name}:${server.url.port}`;
      const { status, headers } = await server.send("/api/sessions", {
        headers: { ...server.authorized, Host, Origin: `http://${Host}` },
      });
      expect(status).toBe(200);
      expect(headers).not.toHaveProperty("access-control-allow-origin");
      expect(headers["cache-control"]).toBe("no-store");
      const policy = (await server.send("/")).headers["content-security-policy"];
      expect(policy).toMatch(/default-src 'none'; script-src 'self';/);
      expect(policy).not.toMatch(/unsafe|\*|http/);
    },
  );

  test.skipIf(process.platform !== "linux")("is bound to loopback alone", () => {
    const port = Number(server.url.port).toString(16).toUpperCase().padStart(4, "0");
    const tables = ["tcp", "tcp6"].flatMap((name) =>
      existsSync(`/proc/net/${name}`) ? readFileSync(`/proc/net/${name}`, "utf8") : [],
    );
    const listening = [...tables.join("").matchAll(new RegExp(`(\\w+):${port} \\w+:0000 0A`, "g"))];
    expect(listening.map(([, address]) => address)).toEqual(["0100007F"]);
  });

  test("gives way to the next when it is taken, with a token of its own", async () => {
    const taken = createServer().listen(0, "127.0.0.1");
    await once(taken, "listening");
    onTestFinished(() => void taken.close());
    const { port } = taken.address();
    const second = await running(home, ["--no-open", "--no-refresh", "--port", `${port}`]);
    expect(Number(second.url.port)).toBeGreaterThan(port);
    expect((await second.send("/api/status", { headers: server.authorized })).status).toBe(401);
  });
});

describe("routes", () => {
  test("return the library's values", async () => {
    const memory = await home.open({ env: { TZ: "UTC" } });
    const ref = "backtrail://lockfile/turn/0";
    expect(await server.api("search?q=lockfile&project=shop&project=none")).toEqual(
      await memory.search("lockfile", { project: "shop" }),
    );
    expect(await server.api("sessions?limit=1")).toEqual(await memory.sessions({ limit: 1 }));
    expect(await server.api(`context?ref=${ref}`)).toEqual(await memory.context(ref));
    expect(await server.api("tree?ref=lockfile")).toEqual(await memory.tree("lockfile"));
    expect((await server.api("search?q=lockfile")).totalHits).toBe(2);
  });

  test.each([
    ["search", 400, "q is missing."],
    ["search?q=a&q=b", 400, "q must be given once."],
    ["search?q=a&limit=many", 400, "limit must be a whole number."],
    ["search?q=a&kind=poem", 400, "kind must be one of"],
    ["sessions?since=whenever", 400, "since must be a time"],
    ["export?ref=lockfile&output=copy.md", 400, "There is no parameter output."],
    ["context?ref=nobody", 404, "Session not found: nobody."],
    ["tag?ref=lockfile&tag=x", 404, "There is no route GET /api/tag."],
  ])("%s names its fault", async (path, status, error) => {
    const answer = await server.send(`/api/${path}`, { headers: server.authorized });
    expect([answer.status, JSON.parse(answer.body).error]).toEqual([status, expect.stringContaining(error)]);
  });

  test("never read a path that a request names", async () => {
    home
      .write("private/unlisted.jsonl", claude("unlisted").turn("walrus").records)
      .write("private/notes.md", "walrus");
    const link = (path) => encodeURIComponent(`claude-history://session/${encodeURIComponent(path)}`);
    const paths = [
      `/api/context?ref=${link(home.at("private/unlisted.jsonl"))}`,
      `/api/outline?ref=${encodeURIComponent(home.at("private/unlisted.jsonl"))}`,
      "/api/wiki/show?page=../../private/notes.md",
      `/api/wiki/show?page=${encodeURIComponent(home.at("private/notes.md"))}`,
      "/assets/../../package.json",
      "/assets/..%2F..%2Fpackage.json",
    ];
    for (const path of paths) {
      const { status, body } = await server.send(path, { headers: server.authorized });
      expect([400, 404], path).toContain(status);
      expect(body).not.toContain("walrus");
    }
    // The same kind of link opens an indexed session, wherever it says that the file lies.
    expect((await server.api(`outline?ref=${link("/gone/lockfile.jsonl")}`)).session.sessionId).toBe(
      "lockfile",
    );
  });

  test("are all documented", () => {
    const page = readFileSync(new URL("../README.md", import.meta.url), "utf8");
    for (const [name, { parameters }] of Object.entries(ROUTES)) {
      const row = page.split("\n").find((line) => line.includes(`/api/${name}\``)) ?? "";
      const listed = row.replace("filters", /The \*filters\* are .+/.exec(page)[0]);
      expect(row, name).not.toBe("");
      expect(
        parameters.filter((each) => !listed.includes(`\`${each}\``)),
        name,
      ).toEqual([]);
    }
  });
});

describe("backtrail explore", () => {
  /** Starts the Explorer with a browser that only notes its arguments. */
  async function launched(...words: string[]) {
    const own = temporaryHome().write("browser", '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/opened"\n');
    chmodSync(own.at("browser"), 0o755);
    const started = await running(own, [...words, "--port", "0"], { BROWSER: own.at("browser") });
    const opened = () => (existsSync(own.at("opened")) ? readFileSync(own.at("opened"), "utf8") : "");
    await soon(opened).toMatch(/^http:\S+\n$/);
    return { started, address: opened().trim() };
  }

  // Only root can start a program as somebody else.
  test.runIf(process.platform === "linux" && process.geteuid() === 0)(
    "keeps the browser's URL for its own user",
    async () => {
      const { started, address } = await launched();
      const { port, pathname } = new URL(address);
      const visit = `exec 3<>/dev/tcp/127.0.0.1/${port}; printf 'GET ${pathname} HTTP/1.0\\r\\nHost: 127.0.0.1:${port}\\r\\n\\r\\n' >&3; cat <&3`;
      const options = { uid: 65_534, cwd: "/", env: { PATH: "/usr/bin:/bin" }, encoding: "utf8" } as const;
      expect(execFileSync("bash", ["--norc", "-c", visit], options)).toMatch(/^location: \/\r$/im);
      expect((await fetch(address)).url).toBe(`${started.url}`);
    },
  );

  test.skipIf(isWindows)(
    "hands the browser a URL that works once and holds no token, and ends cleanly",
    async () => {
      const query = "$(touch ran) & 'a'";
      const { started, address } = await launched(query);
      expect(address).not.toContain(started.token);
      const leadsTo = async () => (await fetch(address)).url;
      expect([await leadsTo(), await leadsTo()]).toEqual([`${started.url}`, `${started.url.origin}/`]);
      expect(started.url.searchParams.get("q")).toBe(query);
      expect(await started.stop()).toEqual({ status: 0, stderr: "" });
    },
  );

  test("counts no hit as shown to the agent that started it", async () => {
    const env = { CLAUDE_CODE_SESSION_ID: "other" };
    const started = await running(home, ["--no-open", "--no-refresh", "--port", "0"], env);
    expect((await started.api("search?q=managers")).returnedHits).toBe(1);
    const memory = await home.open({ env });
    const fresh = async () => (await memory.search("managers", { fresh: true })).returnedHits;
    expect([await fresh(), await fresh()]).toEqual([1, 0]);
  });

  test("answers during a first index, and tells how far that is", async () => {
    const log = Array.from({ length: 20_000 }, (_, line) => `step${line} took long`).join("\n");
    const sessions = Array.from({ length: 40 }, (_, id) =>
      claude(`s${id}`).prompt("Build it").run("make", `${id} ${log}`),
    );
    const started = await running(temporaryHome(...sessions));
    const status = await vi.waitUntil(
      async () => {
        const now = await started.api("status");
        return (now.progress || now.ready) && now;
      },
      { timeout: 120_000, interval: 10 },
    );
    expect(status).toMatchObject({ ready: false, progress: { total: expect.any(Number) } });
    expect(status.progress.done).toBeLessThan(status.progress.total);
    const { headers, body } = await started.send("/api/search?q=build", {
      headers: { ...started.authorized, Prefer: "wait=0" },
    });
    expect(headers["backtrail-indexing"]).toMatch(/^Indexing is \d+% done/);
    expect(JSON.parse(body).coverage).toMatchObject({
      stale: true,
      notices: [headers["backtrail-indexing"]],
    });
    expect(await started.stop()).toEqual({ status: 0, stderr: "" });
  });

  test("answers a script from current history, though no page polls", async () => {
    const own = temporaryHome(claude("first").turn("Feed the walrus"));
    const { send, authorized } = await running(own);
    const search = async () => {
      const { headers, body } = await send("/api/search?q=walrus", {
        headers: { ...authorized, Prefer: "wait=120" },
      });
      return [JSON.parse(body).totalHits, headers["backtrail-indexing"]];
    };
    expect(await search()).toEqual([1, undefined]);
    own.save(claude("second").turn("Wash the walrus"));
    expect(await search()).toEqual([2, undefined]);
  });

  test("refuses a port that cannot be", async () => {
    expect(await cli(home, ["explore", "--no-open", "--port", "70000"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--port must be a whole number from 0 to 65535"),
    });
  });

  test("serves the demo, and writes nothing", async () => {
    const own = temporaryHome();
    const demo = await running(own, ["--demo", "--no-open", "--port", "0"]);
    expect((await demo.api("search?q=redis")).totalHits).toBeGreaterThan(0);
    expect((await demo.api("cooccurrence")).projects.nodes).not.toEqual([]);
    expect(existsSync(own.data)).toBe(false);
  });
});
