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
# get must look at the same platform.
get=(get)
for ((i = 0; i < ${#arguments[@]}; i++)); do
  case ${arguments[i]} in
    --platform-root | --registry | --chdir | -C) get+=("${arguments[@]:i:2}") ;;
    --platform-root=* | --registry=* | --chdir=*) get+=("${arguments[i]}") ;;
  esac
done

report=$(mktemp "$RUNNER_TEMP/tfexpand-plan.XXXXXX")
pinned=$(locks) fetched=true code=0
tfexpand "${get[@]}" || fetched=false
# If get failed at a mistake in a file, the plan shows that mistake.
tfexpand plan "${arguments[@]}" >"$report" || code=$?

warn() { printf '\n> [!WARNING]\n> %s\n' "$1" >>"$report"; }
if [[ ! -s $report ]]; then
  code=1
  no_plan >"$report"
elif [[ $fetched == false ]]; then
  code=1
  warn "**\`tfexpand get\` failed.** The log says why."
elif [[ $(locks) != "$pinned" ]]; then
  # The next run might fetch other versions than those that were reviewed.
  code=$((code == 0 ? 2 : code))
  warn "**tfexpand.lock is out of date.** Run \`tfexpand get\`, and commit the lock."
fi
cat "$report" >>"$GITHUB_STEP_SUMMARY"
printf 'report=%s\nexit-code=%s\n' "$report" "$code" >>"$GITHUB_OUTPUT"

case $code in
  0) ;;
  2)
    if [[ $INPUT_ALLOW_STALE == true ]]; then exit 0; fi
    annotate error "The committed files are out of date. The job's summary says what to run."
    exit 2
    ;;
  *) fail "The plan failed. The job's summary says why." ;;
esac
