name: tfexpand
description: Installs a release of tfexpand, plans a pull request against its base, and keeps one comment up to date.

inputs:
  version:
    description: The release's tag, such as v0.2.0. The default is the ref after "@" in "uses".
    default: ${{ github.action_ref }}
  checksum:
    description: The SHA-256 of the runner's archive. The default is the one in the release's checksums.txt.
    default: ""
  repository:
    description: The repository that has the release, as OWNER/NAME. The default is the Action's own.
    default: ${{ github.action_repository || github.repository }}
  release-token:
    description: A token that may read that repository.
    default: ${{ github.token }}
  plan:
    description: With false, the Action only puts tfexpand on PATH.
    default: "true"
  working-directory:
    description: The folder to plan in.
    default: .
  arguments:
    description: The flags of "tfexpand plan", separated by white space. No shell reads them, so quotes are ordinary text.
    default: --recursive --diff
  allow-stale:
    description: With true, generated files that are out of date do not fail the job.
    default: "false"
  comment:
    description: With false, the plan is only in the job's summary.
    default: "true"
  name:
    description: A label for the comment. Each call of a reusable workflow needs its own.
    default: ""
  token:
    description: A token that may read this repository and comment on its pull requests.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 if the files are up to date, 1 after an error or a refusal, and 2 if they are out of date.
    value: ${{ steps.plan.outputs.exit-code }}
  report:
    description: The path of a file with the plan, in Markdown.
    value: ${{ steps.plan.outputs.report }}

# Values reach the scripts only as variables. The plan has a step without a token,
# because a pull request's registry can print any variable.
runs:
  using: composite
  steps:
    - name: Install tfexpand
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_CHECKSUM: ${{ inputs.checksum }}
        INPUT_REPOSITORY: ${{ inputs.repository }}
        INPUT_TOKEN: ${{ inputs.release-token }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_ALLOW_STALE: ${{ inputs.allow-stale }}
        INPUT_COMMENT: ${{ inputs.comment }}

    - name: Fetch the base
      id: base
      if: inputs.plan == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/base.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_TOKEN: ${{ inputs.token }}

    - name: Plan
      id: plan
      if: inputs.plan == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/plan.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_ALLOW_STALE: ${{ inputs.allow-stale }}
        INPUT_BASE: ${{ steps.base.outputs.commit }}

    # This also runs after a failure, or the comment would go on showing an earlier plan.
    - name: Comment
      if: ${{ !cancelled() && inputs.plan == 'true' && inputs.comment == 'true' && github.event_name == 'pull_request' }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/comment.sh"
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_REPORT: ${{ steps.plan.outputs.report }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_MATRIX: ${{ toJSON(matrix) }}
