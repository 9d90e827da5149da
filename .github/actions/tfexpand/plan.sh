# shellcheck shell=bash source-path=SCRIPTDIR
# Writes the plan to a file and to the job's summary, and then fails if the plan did.
source "$GITHUB_ACTION_PATH/common.sh"

# The names and digests of the locks, whether git tracks them or not.
locks() {
  git ls-files -z --cached --others --exclude-standard -- ':(top,glob)**/tfexpand.lock' | while IFS= read -r -d '' lock; do
    if [[ -f $lock ]]; then echo "$lock $(sha256 <"$lock")"; fi
  done
}

read -r -d '' -a arguments <<<"${INPUT_ARGUMENTS//$'\r'/} --markdown --detailed-exitcode ${INPUT_BASE:+--base $INPUT_BASE}" || true
report=$(mktemp "$RUNNER_TEMP/tfexpand-plan.XXXXXX")
code=0
pinned=$(locks)
if tfexpand get; then
  tfexpand plan "${arguments[@]}" >"$report" || code=$?
else
  code=1
fi

if [[ ! -s $report ]]; then
  code=1
  printf '### tfexpand plan\n\n**There is no plan,** because tfexpand stopped with an error. The log has it.\n' >"$report"
elif [[ $(locks) != "$pinned" ]]; then
  # The next run might fetch other versions than those that were reviewed.
  code=$((code == 0 ? 2 : code))
  printf '\n> [!WARNING]\n> **tfexpand.lock is out of date.** Run %s, and commit the lock.\n' "\`tfexpand get\`" >>"$report"
fi
cat "$report" >>"$GITHUB_STEP_SUMMARY"
printf 'report=%s\nexit-code=%s\n' "$report" "$code" >>"$GITHUB_OUTPUT"

case $code in
  0) ;;
  2) [[ $INPUT_ALLOW_STALE == true ]] || {
    annotate error "The committed files are out of date. Run \"tfexpand get\" and \"tfexpand generate --recursive\", and commit the result."
    exit 2
  } ;;
  *) fail "The plan failed. The job's summary says why." ;;
esac
