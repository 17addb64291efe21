import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  // Relative, so that the static demo works in any folder of any host.
  base: "./",
  logLevel: "warn",
  resolve: { conditions: ["backtrail-source", ...defaultClientConditions] },
  build: {
    outDir: "../dist/page",
    emptyOutDir: true,
    target: ["chrome123", "firefox128", "safari17.5"],
    // The content security policy allows no inline font.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // React libraries mark their modules "use client", which means nothing to a page without a server side.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "licenses.md" },
  },
});
