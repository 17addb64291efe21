import { stemOf } from "../text/tokenize.js";
import type { Clause } from "./parse.js";

/** Groups of words that stand for one another in talk about software: synonyms, short forms and other spellings. */
const GROUPS = `abort cancel interrupt, abandon drop discard scrap, add append insert, url link, admin
administrator, alert notification notify, allow permit, app application, argument arg parameter param, ask prompt,
authentication auth login signin, authorization permission, automatic automatically auto, background daemon, backup
snapshot, behaviour behavior, big large huge, blank empty, block refuse reject deny forbid, broken broke break fail,
build compile, button btn, cache memoize, cancelled canceled, catalogue catalog, centre center, certificate cert,
change modify edit, chart graph plot diagram, chat conversation, check verify validate, choose chose pick select,
clean cleanup tidy prune purge, clear wipe reset, clock timer, close dismiss, codebase repository repo, colour
color, column field, combine merge consolidate unify, command cmd, complete finish, concurrent concurrency parallel
simultaneous, configuration config settings, confirm confirmation, connection socket, container docker, copy
duplicate clone, cost price, crash panic segfault, create generate, credential password secret, customer client,
database db, deadline timeout, decrease reduce shrink, default fallback, delay latency lag, delete remove erase,
dependency dependencies deps, deploy deployment rollout, deprecated obsolete legacy, description summary,
development dev, dialog dialogue modal popup, difference diff, directory folder dir, disable deactivate, disappear
vanish, display show render, document documentation docs, download fetch, dropdown menu picker, duplicate dedupe
deduplicate, email mail, enable activate, endpoint route, environment env, error exception failure, example sample,
executable binary, expire expiry expiration ttl, fake mock stub dummy, fast quick quickly speed, find search lookup,
fix repair mend, flag option switch, flaky intermittent nondeterministic, freeze frozen hang stuck stall, function
method, grey gray, hide hidden conceal mask, icon logo, identifier id, ignore skip bypass, image picture photo
screenshot, increase raise bump, initialise initialize init, install installer installation setup, internet network
online, invalid malformed corrupt, job task, kubernetes k8s, label caption, language locale, library lib package
crate, licence license, limit cap maximum max quota, location path, lock mutex, logout signout, machine computer
host, memory ram, message msg, middle center, minimum min, missing absent, normalise normalize, number count, old
stale outdated, optimise optimize, organisation organization org, overwrite clobber, page screen view, performance
perf, plugin extension addon, postpone defer, postgres postgresql, prevent avoid, private confidential, production
prod, publish release ship, question query, random seed, recover restore, redact mask censor, refresh reload renew,
replace swap substitute, rerun retry, response reply answer, restart reboot relaunch, revert undo rollback, save
persist store, schedule cron periodic timer, send submit, serialise serialize, server backend, shortcut hotkey
keybinding, sidebar panel pane, size length, slow sluggish, small tiny, sort order, space whitespace, spinner
loading loader, split separate, start launch begin, statistics stats metrics, stop halt kill terminate, style css,
synchronise synchronize sync, temporary temp tmp, terminal console shell, test spec, theme palette, translate
translation i18n localization, truncate shorten trim, typescript ts, javascript js, unpack extract unzip decompress,
update upgrade bump, upload attach, variable var, vulnerability cve advisory, warning warn, wildcard glob, wrong
incorrect, mac macos osx darwin, frontend ui`;

/**
 * The stems of the words that people use in place of a one-word clause, such as "folder" for "directory".
 * Months later, few remember which of them was said.
 */
export function synonymsOf({ type, tokens }: Clause): string[] {
  const stem = tokens[0]?.terms[0] ?? "";
  if (type !== "word" || stem.length < 2) return [];
  // Stemming every group would take milliseconds of a cold search. A stem's last letter may not be its word's.
  const start = stem.length > 2 ? stem.slice(0, -1) : stem;
  const stems = GROUPS.split(",")
    .filter((group) => group.includes(start))
    .map((group) => group.trim().split(/\s+/))
    .filter((words) => words.some((word) => word.startsWith(start) && stemOf(word) === stem))
    .flatMap((words) => words.map(stemOf));
  return [...new Set(stems)].filter((other) => other !== stem);
}
