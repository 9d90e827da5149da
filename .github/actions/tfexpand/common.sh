# shellcheck shell=bash
# What the steps share. They run on the bash 3.2 of macOS, and in Git's bash on Windows,
# where jq ends each line with a carriage return unless it has -j.
set -euo pipefail

# annotate LEVEL TEXT: on one line, so that no part of the text is a command to the runner.
annotate() {
  local text=${2//\%/%25}
  echo "::$1 title=tfexpand::${text//[$'\r\n']/ }"
}

fail() {
  annotate error "$1"
  exit 1
}

no_plan() { printf '### tfexpand plan\n\n**There is no plan,** because the job failed first. The log says why.\n'; }

# event FILTER prints a value of the event that started the workflow.
event() { jq -j "$1" <"$GITHUB_EVENT_PATH"; }

# sha256 prints the digest of its input.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# request FILE URL [OPTION...] saves GitHub's answer and sets status, which is 000 if none came.
# The token is on no command line, and curl does not take it along to another host.
request() {
  : >"$1"
  status=$(curl --silent --show-error --location --connect-timeout 30 --max-time 300 --header @- \
    --output "$1" --write-out '%{http_code}' --url "$2" "${@:3}" <<<"${INPUT_TOKEN:+Authorization: Bearer $INPUT_TOKEN}") || status=000
  [[ $status == 2* ]]
}

# answer FILE says why the last request failed.
answer() {
  printf 'HTTP %s' "$status"
  jq -j '.message // empty | ": \(.)"' <"$1" 2>/dev/null || true
}
