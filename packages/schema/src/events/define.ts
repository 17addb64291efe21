import * as z from "zod";
import { BacktrailError } from "../error.js";
import { type CreatedEvent, createEvent } from "./create.js";
import { type BacktrailEvent, eventSchema } from "./envelope.js";

/** An event of one type, with that type's own fields. */
export type EventOf<Type extends string, Fields extends z.ZodRawShape> = BacktrailEvent & {
  type: Type;
} & z.output<z.ZodObject<Fields, z.core.$loose>>;

/** What {@link defineEventType} returns. */
export interface EventType<Type extends string, Fields extends z.ZodRawShape> {
  /** The value of each event's `type`. */
  readonly type: Type;
  /** The envelope with this type's fields. */
  readonly schema: z.ZodType<EventOf<Type, Fields>>;
  /** Like {@link createEvent}, but throws `invalid_event` unless the result satisfies `schema`. */
  create(
    fields: Partial<BacktrailEvent> & z.input<z.ZodObject<Fields, z.core.$loose>>,
  ): CreatedEvent & EventOf<Type, Fields>;
  /** Whether an event that was read back is a valid one of this type. */
  is(event: unknown): event is EventOf<Type, Fields>;
}

/**
 * Describes an event type of your own. Nothing is registered: any type can be logged and searched.
 *
 * @param type - By convention `custom_<name>`.
 * @param fields - A zod schema for each field beyond the envelope.
 * @example
 * const deploy = defineEventType("custom_deploy", { version: z.string() });
 * deploy.create({ summary: "Shipped 1.2", version: "1.2" });
 */
export function defineEventType<const Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  fields: Fields,
): EventType<Type, Fields> {
  // zod cannot work out the merged shape while `Fields` is generic.
  const schema = eventSchema.extend({ ...fields, type: z.literal(type) }) as z.ZodType as z.ZodType<
    EventOf<Type, Fields>
  >;
  return {
    type,
    schema,
    create(input) {
      const event = createEvent({ ...input, type });
      const parsed = schema.safeParse(event);
      if (parsed.success) return { ...event, ...parsed.data };
      const problems = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
      throw new BacktrailError("invalid_event", `The ${type} event is invalid. ${problems.join("; ")}.`, {
        cause: parsed.error,
      });
    },
    is: (event): event is EventOf<Type, Fields> => schema.safeParse(event).success,
  };
}
