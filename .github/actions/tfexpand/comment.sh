# shellcheck shell=bash source-path=SCRIPTDIR
# Keeps one comment on the pull request for each use of the Action.
source "$GITHUB_ACTION_PATH/common.sh"

cd "$(mktemp -d "$RUNNER_TEMP/tfexpand.XXXXXX")" || exit
repository=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
number=$(event .pull_request.number)
head=$(event .pull_request.head.sha)

# The key is a digest, so that no name can end the marker early. Steps of one job with the same key are counted.
key=$(printf '%s\0' "$GITHUB_WORKFLOW" "$GITHUB_JOB" "$INPUT_MATRIX" "$INPUT_DIRECTORY" "$INPUT_ARGUMENTS" "$INPUT_NAME" | sha256)
echo "$key" >>../tfexpand-keys
marker="<!-- tfexpand plan $key $(grep -c "$key" ../tfexpand-keys) -->"

# api METHOD URL [OPTION...] leaves the answer in answer.json.
api() {
  request answer.json "$2" --request "$1" --header 'Content-Type: application/json' "${@:3}" && return
  [[ $status == 403 ]] || fail "Cannot update the comment ($(answer answer.json))."
  # The token of a fork's pull request, or of Dependabot's, can only read. That is no reason to fail it.
  annotate warning "The plan is only in the job's summary, because the token may not comment ($(answer answer.json)). That is usual for a fork. Otherwise give the job the permission \"pull-requests: write\"."
  exit 0
}

api GET "$repository/pulls/$number" --retry 3
if [[ $(jq -j '.state + " " + .head.sha' answer.json) != "open $head" ]]; then
  echo "The pull request is closed or has a newer commit, so the comment stays as it is."
  exit 0
fi

label=$(printf %s "${INPUT_NAME:-$INPUT_DIRECTORY}" | tr '\140\r\n' '   ') # \140 is a backtick
if [[ $label == . ]]; then label=; fi

# tfexpand cuts its report short enough to leave room for these lines.
{
  echo "$marker"
  if [[ $INPUT_REPORT ]]; then cat "$INPUT_REPORT"; else no_plan; fi
  printf '\n%sCommit %s · [Log](%s)\n' "${label:+\`${label:0:200}\` · }" "$head" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
} | jq --raw-input --slurp '{body: .}' >comment.json

# Anyone can copy the marker, so the author must match too. Unlike GET /user, this query works for every kind of token.
api POST "$GITHUB_GRAPHQL_URL" --retry 3 --data '{"query": "{ viewer { login } }"}'
author=$(jq -j '.data.viewer.login // empty' answer.json)
[[ $author ]] || fail "Cannot update the comment, because GitHub did not say whose token this is."

own=
for ((page = 1; ; page++)); do
  api GET "$repository/issues/$number/comments?per_page=100&page=$page" --retry 3
  own+=$(jq -j --arg author "$author" --arg marker "$marker" \
    '.[] | select(.user.login == $author and (.body // "" | startswith($marker))) | "\(.id) "' answer.json)
  [[ $(jq -j length answer.json) == 100 ]] || break
done

read -r first others <<<"$own"
if [[ $first ]]; then
  api PATCH "$repository/issues/comments/$first" --retry 3 --data-binary @comment.json
else
  # This is not tried again, as the first try may have posted it.
  api POST "$repository/issues/$number/comments" --data-binary @comment.json
fi
# Two runs at once may each have posted one.
for id in $others; do
  request answer.json "$repository/issues/comments/$id" --request DELETE || annotate warning "Cannot delete an earlier plan's comment ($(answer answer.json))."
done
