// `npm start`: the CLI of this checkout.

// npm runs scripts from the top of the checkout, but `--cwd .` and `--current` mean the caller's folder.
process.chdir(process.env.INIT_CWD ?? ".");
// No `backtrail` is on the PATH here, and the commands that the CLI suggests should work when pasted.
process.env.BACKTRAIL_COMMAND ??= "npm start --";
await import("../packages/cli/dist/bin.js");
