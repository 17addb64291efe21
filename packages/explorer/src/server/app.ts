import type { Memory, SearchResult } from "@backtrail/memory";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { failureBody, statusOf } from "../api/failure.js";
import { IN_BACKGROUND, ROUTES, type RouteName, WRITES } from "../api/routes.js";
import { type Background, STILL } from "../background/background.js";
import { bearer, headers, sameOrigin } from "./guard.js";
import { lagNotice, markStale, patienceOf } from "./lag.js";
import { loadPage } from "./page.js";
import { isOfAnotherUser } from "./peer.js";

/** @param tickets - Each leads to its address once. */
export async function createApp(
  memory: Memory,
  background: Background | undefined,
  token: string,
  tickets: Map<string, string>,
) {
  const page = await loadPage(new URL("./page/", import.meta.url));
  const app = new Hono<{ Bindings: HttpBindings }>().use(headers, sameOrigin).use("/api/*", bearer(token));

  app.get("/api/status", (context) => context.json(background?.status() ?? STILL));
  for (const name of Object.keys(ROUTES) as RouteName[]) {
    app.on(name in WRITES ? "POST" : "GET", `/api/${name}`, async (context) => {
      const sent = context.req.queries();
      const behind = await background?.catchUp(patienceOf(context.req.header("Prefer")));
      const value =
        background && IN_BACKGROUND.includes(name)
          ? await background.perform({ name, sent })
          : await ROUTES[name].answer(memory, sent, context.req.raw.signal);
      // What was written is then in the answers that the page asks for next.
      if (name in WRITES) await background?.catchUp(patienceOf());
      if (behind) {
        const notice = lagNotice(behind);
        context.header("Backtrail-Indexing", notice);
        if (name === "search") markStale(value as SearchResult, notice);
      }
      return context.json(value as object);
    });
  }

  // Other users can read a ticket in the browser's arguments. A private file that redirects would hide it, but a
  // browser in a snap, on Windows beside WSL, or at the far end of a remote editor cannot open one.
  app.get("/launch/:ticket", (context) => {
    const ticket = context.req.param("ticket");
    const address = tickets.get(ticket);
    if (!address || isOfAnotherUser(context.env.incoming.socket)) return context.redirect("/");
    tickets.delete(ticket);
    return context.redirect(address);
  });
  // Session Cartographer's address of a transcript. The path in it only tells the session's id.
  app.get("/session/*", (context) => {
    const { pathname, searchParams } = new URL(context.req.url);
    searchParams.set("transcript", `claude-history:/${pathname}`);
    return context.redirect(`/?${searchParams}`);
  });
  app.get("*", (context) => {
    const file = page.get(context.req.path);
    return file ? context.body(file.body, 200, file.headers) : context.notFound();
  });

  app.notFound((context) =>
    context.json(
      { error: `There is no route ${context.req.method} ${context.req.path}.`, code: "not_found" },
      404,
    ),
  );
  app.onError((error, context) => context.json(failureBody(error), statusOf(failureBody(error))));
  return app;
}
