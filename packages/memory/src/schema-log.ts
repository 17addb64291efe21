// An entry of its own, so that a hook that only logs loads neither zod nor the index.
export * from "@backtrail/schema/log";
