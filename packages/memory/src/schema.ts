// An install from git has only this package, so it passes on the one that hook authors need.
export * from "@backtrail/schema";
