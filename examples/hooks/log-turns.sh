#!/bin/sh
# A hook in plain shell, which needs no Backtrail code: it logs the end of each turn. Register it for Stop.
# Nothing masks a file that is written this way, so it copies no text that could hold a secret.
payload=$(tr -d '\n')

# A string of the payload, still escaped, and so safe to put back into JSON.
field() {
  printf '%s\n' "$payload" | sed -nE 's/.*"'"$1"'": *"(([^"\\]|\\.)*)".*/\1/p'
}

session=$(field session_id)
cwd=$(field cwd)
[ -n "$session" ] || exit 0

umask 077
events="${BACKTRAIL_HOME:-$HOME/.backtrail}/events"
mkdir -p "$events" || exit 0
# One short write, so that lines of several sessions never mix.
printf '{"type":"custom_turn_end","timestamp":%s,"summary":"Turn ended","salience":0.2,"session_id":"%s","cwd":"%s","project":"%s"}\n' \
  "$(date +%s)" "$session" "$cwd" "${cwd##*/}" >> "$events/turns.jsonl"
exit 0
