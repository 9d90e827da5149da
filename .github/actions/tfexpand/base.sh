# shellcheck shell=bash source-path=SCRIPTDIR
# Fetches what the checkout lacks for a comparison with the base. Without the base,
# tfexpand would only warn, and a pull request that loses data would pass.
source "$GITHUB_ACTION_PATH/common.sh"

has() { git rev-parse --quiet --verify "$1^{commit}" >/dev/null; }

# Git asks this helper only if the checkout kept no credentials of its own.
fetch() {
  # shellcheck disable=SC2016 # Git's shell reads the variable.
  local helper='!f() { echo username=x-access-token; echo "password=$INPUT_TOKEN"; }; f'
  git -c credential.helper= -c "credential.$GITHUB_SERVER_URL.helper=$helper" fetch --quiet --no-tags --no-recurse-submodules origin "$@" ||
    fail "Cannot fetch the base. Give the job the permission \"contents: read\", or give actions/checkout \"fetch-depth: 0\"."
}

[[ $GITHUB_EVENT_NAME != pull_request_target ]] ||
  fail "Use the event pull_request. With pull_request_target, a fork's registry could print this repository's secrets in the plan."
[[ $GITHUB_EVENT_NAME == merge_group || $GITHUB_EVENT_NAME == pull_request && $GITHUB_REF == refs/pull/*/merge ]] || exit 0
has HEAD || fail "There is no checkout here. Run actions/checkout first."

if [[ $GITHUB_EVENT_NAME == merge_group ]]; then
  base=$(event .merge_group.base_sha)
  has "$base" || fetch --depth=1 "$base"
  echo "commit=$base" >>"$GITHUB_OUTPUT"
elif [[ $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
  # This commit merges the pull request into the base, its first parent. tfexpand finds that itself.
  has HEAD^1 || fetch --depth=2 "$GITHUB_SHA"
else
  # For the branch itself, only the history tells where it left the base.
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then fetch --unshallow "$GITHUB_SHA"; fi
  has "$GITHUB_SHA" || fetch "$GITHUB_SHA"
  git merge-base --is-ancestor "$GITHUB_SHA^2" HEAD ||
    fail "The checkout does not have the pull request's changes. Remove ref from actions/checkout."
fi
