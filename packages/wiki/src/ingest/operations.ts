import { BacktrailError } from "@backtrail/schema";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";

const words = (most: number) => z.string().trim().min(1).max(most);
const refs = z.array(z.string()).min(1, "A claim needs at least one ref").max(10);
const claim = z.strictObject({ text: words(1500), refs });
const name = words(100).refine(
  (value) => !/^(?:[/\\~]|[a-z]:[/\\])|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(value),
  {
    message: "A name is a title, and cannot be a path that leaves the wiki",
  },
);

const page = <Type extends string>(type: Type) =>
  z.strictObject({
    type: z.literal(type),
    name,
    overview: claim.optional(),
    claims: z.array(claim.extend({ contradicts: words(1500).optional() })).default([]),
    links: z.array(claim.extend({ page: words(300) })).default([]),
  });

const operationSchema = z.discriminatedUnion("type", [
  page("topic"),
  page("entity"),
  z.strictObject({
    type: z.literal("decision"),
    title: words(120),
    decision: claim,
    rationale: claim.optional(),
    supersedes: words(200).optional(),
  }),
  z.strictObject({ type: z.literal("settle"), page: words(300), conflict: words(1500), claim }),
]);

const batchSchema = z
  .strictObject({
    unit: z.string().min(1).optional(),
    cursor: z.string().min(1).optional(),
    operations: z.array(operationSchema),
  })
  .refine(({ unit, cursor }) => (unit === undefined) === (cursor === undefined), {
    message: "Give unit and cursor together, as the digest has them",
  });

/** Page operations, and the unit that they finish. {@link OPERATIONS_FORMAT} describes them. */
export type Batch = z.output<typeof batchSchema>;
export type Operation = Batch["operations"][number];
export type Claim = z.output<typeof claim>;

export function refusal(problems: readonly string[]): BacktrailError {
  const more = problems.length > 10 ? [`and ${problems.length - 10} more.`] : [];
  const lines = [...problems.slice(0, 10), ...more].map((problem) => `\n  ${problem}`);
  return new BacktrailError(
    "invalid_operations",
    `Nothing was written. Correct this and apply again:${lines.join("")}`,
  );
}

/**
 * Checks the shape of page operations.
 *
 * @throws `BacktrailError` `invalid_operations`, which names each problem and where it is.
 */
export function parseBatch(value: unknown): Batch {
  const { data, error } = batchSchema.safeParse(value);
  if (data) return data;
  throw refusal(error.issues.map(({ path, message }) => `${toDotPath(path) || "The input"}: ${message}`));
}
