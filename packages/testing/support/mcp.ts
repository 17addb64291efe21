import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { BIN, type Home } from "./cli.js";

/** The official client, connected to the built `backtrail mcp`. Close it when done. */
export async function connect(
  home: Home,
  { env = {}, cwd = home.path, bin = BIN, args = [], name = "test" } = {},
) {
  const client = new Client({ name, version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [bin, "mcp", ...args],
    cwd,
    env: { ...home.env, TZ: "UTC", ...env },
  });
  await client.connect(transport);

  async function reply(name: string, args: object, _meta: object | undefined, isError: boolean) {
    const result = await client.callTool({ name, arguments: args, _meta });
    const [{ text }] = result.content;
    expect(result.isError ?? false, text).toBe(isError);
    return text as string;
  }
  return {
    client,
    /** The text of a call that must succeed. */
    call: (name: string, args = {}, meta?: object) => reply(name, args, meta, false),
    /** The text of a call that must fail. */
    refusal: (name: string, args = {}, meta?: object) => reply(name, args, meta, true),
    close: () => client.close(),
  };
}
