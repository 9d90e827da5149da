#!/usr/bin/env bash
# Deploys one output folder: the release task first, then the rest, and waits for each service.
# It exits with 1 if the release task or a roll-out fails. ECS itself rolls that service back.
#
#   bash deploy.sh terraform/prod
#
# It needs tofu, the AWS CLI and jq. For Terraform, set TOFU=terraform.
set -euo pipefail

folder=${1:?Name the output folder, such as terraform}
deadline=$((SECONDS + ${DEPLOY_TIMEOUT:-3600}))

tf() { command "${TOFU:-tofu}" -chdir="$folder" "$@" </dev/null; }
ecs() { aws ecs --region "$region" --output json "$@"; }
fail() {
  echo "deploy: $1" >&2
  exit 1
}
pause() {
  ((SECONDS < deadline)) || fail "$1 has not finished in time, and goes on. To wait longer, set DEPLOY_TIMEOUT in seconds."
  sleep "${DEPLOY_POLL:-10}"
}

# changes FLAG... prints what Terraform would change, a JSON object for each resource.
changes() {
  local plan
  plan=$(tf plan -input=false -json "$@") || fail "$(jq -r '.diagnostic // empty | "\(.summary): \(.detail)"' <<<"$plan")"
  jq -c 'select(.type == "planned_change").change' <<<"$plan"
}

# Applies all that the release task needs, and nothing else.
prepare_release() {
  local planned address targets=(-target=terraform_data.release)
  # Terraform refuses -target while a rename is pending. This records the renames, and changes nothing in AWS.
  planned=$(changes)
  if [[ $planned == *'"previous_resource"'* ]]; then tf apply -input=false -auto-approve -refresh-only; fi
  # An apply skips what its target needs only through a resource that is unchanged, so each change is named.
  planned=$(changes "${targets[@]}")
  while read -r address; do targets+=("-target=$address"); done < <(jq -r 'select(.action != "delete").resource.addr' <<<"$planned")
  tf apply -input=false -auto-approve "${targets[@]}"
}

run_release() {
  local request cluster started task state
  prepare_release
  request=$(tf output -raw release)
  cluster=$(jq -r .cluster <<<"$request")
  region=$(cut -d: -f4 <<<"$cluster")
  started=$(ecs run-task --cli-input-json "$request")
  task=$(jq -er '.tasks[0].taskArn' <<<"$started") || fail "The release task did not start: $(jq -c .failures <<<"$started")"
  while state=$(ecs describe-tasks --cluster "$cluster" --tasks "$task" | jq '.tasks[0]'); [[ $(jq -r .lastStatus <<<"$state") != STOPPED ]]; do
    pause "The release task"
  done
  [[ $(jq '.containers[0].exitCode' <<<"$state") == 0 ]] ||
    fail "The release task failed, so nothing is rolled out: $(jq -c '{stoppedReason, exitCode: .containers[0].exitCode}' <<<"$state"). Its log stream is release/app/${task##*/}."
}

# deployments SERVICE
deployments() { ecs describe-services --cluster "$cluster" --services "$1" | jq '.services[0].deployments'; }

# start SERVICE TASK_DEFINITION prints the id of the deployment that is to run it.
start() {
  local primary
  primary=$(deployments "$1" | jq '.[] | select(.status == "PRIMARY")')
  [[ $(jq -r .taskDefinition <<<"$primary") == "$2" ]] || fail "$1 has been rolled back."
  if [[ $(jq -r --arg service "$1" '.services[$service]' <<<"$before") == "$2" ]]; then
    # The apply has changed nothing, but the tag may name a new image.
    primary=$(ecs update-service --cluster "$cluster" --service "$1" --force-new-deployment | jq '.service.deployments[] | select(.status == "PRIMARY")')
  fi
  jq -er .id <<<"$primary"
}

# await SERVICE DEPLOYMENT. A service is stable again after a rollback, so only the deployment can tell.
await() {
  local state
  while true; do
    state=$(deployments "$1" | jq -r --arg id "$2" 'map(select(.id == $id))[0].rolloutState')
    case $state in
      COMPLETED) return ;;
      IN_PROGRESS) pause "The roll-out of $1" ;;
      *) fail "The roll-out of $1 failed. ECS rolls it back, if it has run before." ;;
    esac
  done
}

tf init -input=false
before=$(tf output -json | jq '.deployment.value')
if grep -qs '"terraform_data" "release"' "$folder/release.tf"; then run_release; fi
tf apply -input=false -auto-approve

after=$(tf output -json deployment)
region=$(jq -r .region <<<"$after")
cluster=$(jq -r .cluster <<<"$after")
started=()
while read -r service definition; do
  id=$(set -e; start "$service" "$definition")
  started+=("$service $id")
done < <(jq -r '.services | to_entries[] | "\(.key) \(.value)"' <<<"$after")
for one in "${started[@]}"; do
  await "${one% *}" "${one#* }"
  echo "${one% *} is deployed."
done
