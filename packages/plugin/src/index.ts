export { type BuiltCli, type BundleOptions, writeBundle } from "./bundle/bundle.js";
export * from "./hooks/index.js";
export { type InstallOptions, install, uninstall } from "./install/install.js";
export type { InstallResult } from "./schemas.js";
