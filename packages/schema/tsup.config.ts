import { mkdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    log: "src/log/index.ts",
    options: "src/options.ts",
    files: "src/files/index.ts",
  },
  async onSuccess() {
    const { jsonSchemas } = await import(pathToFileURL("dist/index.js").href);
    mkdirSync("dist/json", { recursive: true });
    for (const [name, schema] of Object.entries(jsonSchemas())) {
      writeFileSync(`dist/json/${name}.json`, `${JSON.stringify(schema, null, 2)}\n`);
    }
  },
};
