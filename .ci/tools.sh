# shellcheck shell=sh
# Source this file to run the embedder and plugin tests against the real programs. It installs what is missing into
# a cache outside the checkout and exports where the tests find it. A tool that cannot be installed is reported,
# and its tests report themselves skipped.

backtrail_tools="${BACKTRAIL_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/backtrail-tools}"

# Usage: backtrail_install FOLDER COMMAND...
# The stamp is written last, so an interrupted install starts again.
backtrail_install() {
  backtrail_folder="$1"
  shift
  [ -f "$backtrail_folder/.installed" ] && return 0
  rm -rf "$backtrail_folder" && mkdir -p "$backtrail_tools" && "$@" >&2 && touch "$backtrail_folder/.installed"
}

backtrail_install_llama() {
  command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "llama.cpp=9222=cpu*"
}

backtrail_install_transformers() {
  mkdir -p "$1" && echo '{ "private": true }' >"$1/package.json" &&
    # The CPU runtime is in the package; its install script would only download GPU libraries.
    (cd "$1" && ONNXRUNTIME_NODE_INSTALL=skip npm install --no-audit --no-fund @huggingface/transformers@4.3.2)
}

# Usage: backtrail_install_packages FOLDER PACKAGE...
backtrail_install_packages() {
  mkdir -p "$1" && echo '{ "private": true }' >"$1/package.json" &&
    (cd "$1" && shift && npm install --no-audit --no-fund --save-exact "$@")
}

if [ -z "${BACKTRAIL_TEST_CLIENTS:-}" ]; then
  backtrail_clients="$backtrail_tools/clients-2.1.358-0.177.3-1.0.102"
  if backtrail_install "$backtrail_clients" backtrail_install_packages "$backtrail_clients" \
    @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @github/copilot@1.0.102; then
    export BACKTRAIL_TEST_CLIENTS="$backtrail_clients"
  else
    echo "Could not install Claude Code, Codex and Copilot CLI: their tests will be skipped." >&2
  fi
fi

if [ -z "${BACKTRAIL_TEST_OTHER_CLIENTS:-}" ]; then
  backtrail_clients="$backtrail_tools/other-clients-0.72.0-2.2.5"
  if backtrail_install "$backtrail_clients" backtrail_install_packages "$backtrail_clients" \
    @google/gemini-cli@0.72.0 @opencode/cli@2.2.5; then
    export BACKTRAIL_TEST_OTHER_CLIENTS="$backtrail_clients"
  else
    echo "Could not install Gemini CLI and OpenCode: their tests will be skipped." >&2
  fi
fi

# These two need a newer Node than the project does.
backtrail_install_pi_qwen() {
  command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "nodejs=26" &&
    backtrail_install_packages "$1" @earendil-works/pi-coding-agent@1.11.0 @qwen-code/qwen-code@0.24.4
}

if [ -z "${BACKTRAIL_TEST_PI_QWEN:-}" ]; then
  backtrail_clients="$backtrail_tools/pi-1.11.0-qwen-0.24.4"
  if backtrail_install "$backtrail_clients" backtrail_install_pi_qwen "$backtrail_clients"; then
    export BACKTRAIL_TEST_PI_QWEN="$backtrail_clients"
  else
    echo "Could not install pi and Qwen Code: their tests will be skipped." >&2
  fi
fi

if [ -z "${BACKTRAIL_TEST_LLAMA_SERVER:-}" ]; then
  if backtrail_install "$backtrail_tools/llama-9222" backtrail_install_llama "$backtrail_tools/llama-9222"; then
    export BACKTRAIL_TEST_LLAMA_SERVER="$backtrail_tools/llama-9222/bin/llama-server"
  else
    echo "Could not install llama.cpp with micromamba: its tests need llama-server on PATH." >&2
  fi
fi

if [ -z "${BACKTRAIL_TEST_CLINE_DROID:-}" ]; then
  backtrail_clients="$backtrail_tools/cline-droid-3.0.76-0.215.0"
  # Their install scripts would start them outside the tests' sandbox.
  if backtrail_install "$backtrail_clients" backtrail_install_packages "$backtrail_clients" \
    --ignore-scripts cline@3.0.76 droid@0.215.0; then
    export BACKTRAIL_TEST_CLINE_DROID="$backtrail_clients"
  else
    echo "Could not install Cline and Droid: their tests will be skipped." >&2
  fi
fi

if [ -z "${BACKTRAIL_TEST_TRANSFORMERS:-}" ]; then
  if backtrail_install "$backtrail_tools/transformers-4.3.2" \
    backtrail_install_transformers "$backtrail_tools/transformers-4.3.2"; then
    export BACKTRAIL_TEST_TRANSFORMERS="$backtrail_tools/transformers-4.3.2"
  else
    echo "Could not install Transformers.js: its tests will be skipped." >&2
  fi
fi
