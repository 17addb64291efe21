import { createHash, timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

/** No script, style, font or image but the page's own; a transcript's images arrive as data. */
const POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'"],
  fontSrc: ["'self'"],
  imgSrc: ["'self'", "data:"],
  connectSrc: ["'self'"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

export const headers = secureHeaders({
  contentSecurityPolicy: POLICY,
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/** Refuses another site's page, and another site's name that resolves to this machine. */
export const sameOrigin: MiddlewareHandler<{ Bindings: HttpBindings }> = async (context, next) => {
  const { headers: sent, socket } = context.env.incoming;
  const own = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`));
  const address = own.find(({ host }) => host === sent.host?.toLowerCase());
  if (!address) {
    const error = `The Host header must be ${own.map(({ host }) => host).join(" or ")}.`;
    return context.json({ error, code: "forbidden" }, 403);
  }
  if (sent.origin !== undefined && sent.origin !== address.origin)
    return context.json({ error: "Only the Explorer's own page may call it.", code: "forbidden" }, 403);
  return next();
};

export function bearer(token: string): MiddlewareHandler {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return async (context, next) => {
    const sent = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1] ?? "";
    context.header("Cache-Control", "no-store");
    if (timingSafeEqual(digest(sent), digest(token))) return next();
    const error =
      "The token is missing, or is from another run. Use the URL that `backtrail explore` printed.";
    return context.json({ error, code: "unauthorized" }, 401, { "WWW-Authenticate": "Bearer" });
  };
}
