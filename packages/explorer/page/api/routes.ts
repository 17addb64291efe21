import type { Route } from "../../src/api/route";
import type { ROUTES, WRITES } from "../../src/api/routes";
import type { Status } from "../../src/background/background";

type Routes = typeof ROUTES & { status: Route<Record<string, never>, Status> };
export type RouteName = keyof Routes;
export type WriteName = keyof typeof WRITES;
export type ParametersOf<Name extends RouteName> =
  Routes[Name] extends Route<infer Sent, unknown> ? Sent : never;
export type ResultOf<Name extends RouteName> = Awaited<ReturnType<Routes[Name]["answer"]>>;
