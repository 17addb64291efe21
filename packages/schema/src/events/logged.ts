import type * as z from "zod";
import type { eventSchemas } from "./catalogue.js";
import type { BacktrailEvent } from "./envelope.js";

type Schemas = typeof eventSchemas;

/** `milestone_*` also matches a wrap-up's type, so a milestone may have a wrap-up's fields. */
type BuiltInEvent =
  | z.infer<Schemas[Exclude<keyof Schemas, "milestone">]>
  | (z.infer<Schemas["milestone"]> & OwnFields<z.infer<Schemas["milestone_session_wrapup"]>>);

/** The fields that each type declares beyond the envelope. */
type OwnFields<Event> = Event extends unknown
  ? { [Field in keyof Event as string extends Field ? never : Exclude<Field, "type">]: Event[Field] }
  : never;
type FieldNames<Union> = Union extends unknown ? keyof Union : never;
type FieldType<Union, Name> = Union extends unknown ? Union[Name & keyof Union] : never;

/** An event of a type that its author made up, with any fields. */
interface CustomTypeEvent extends BacktrailEvent {
  type: `custom_${string}`;
}

/**
 * Any string can be a type, so no comparison rules this member out. It declares the built-in fields, as optional,
 * because they would otherwise be `unknown` in every narrowed event.
 */
type OtherEvent = BacktrailEvent & {
  [Name in FieldNames<OwnFields<BuiltInEvent>>]?: FieldType<OwnFields<BuiltInEvent>, Name>;
};

/**
 * An event that was read back. Comparing its `type` gives the types of that type's fields. Only the envelope is
 * checked on reading, so pass a line of an unknown program to `eventSchemaFor` before you rely on the rest.
 *
 * @example
 * if (event.type === "git_commit") console.log(event.diff_shape?.lines_added);
 */
export type LoggedEvent = BuiltInEvent | CustomTypeEvent | OtherEvent;
