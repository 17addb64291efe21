export { type BuiltCli, type BundleOptions, writeBundle } from "./bundle/bundle.js";
