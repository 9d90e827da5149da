# pre-commit fails a hook that changes a tracked file, but it does not notice a new one. So the
# script lists what git does not track of a lock, or of a folder that has a manifest.
- id: tfexpand
  name: tfexpand
  description: Generates every app, and fails unless the output is staged. pre-commit builds tfexpand at the pinned revision.
  language: golang
  entry: &generate |
    sh -c 'tfexpand generate --recursive "$@" || exit
    git ls-files -z --others --exclude-standard | tr "\0" "\n" | {
      status=0
      while IFS= read -r file; do
        folder=./$file
        while folder=${folder%/*}; [ "$folder" != . ] && [ ! -e "$folder/.tfexpand-manifest.json" ]; do :; done
        if [ -e "$folder/.tfexpand-manifest.json" ] || [ "${file##*/}" = tfexpand.lock ]; then
          printf "Not added: %s\n" "$file"
          status=1
        fi
      done
      exit "$status"
    }' tfexpand
  # A commit that only deletes files can change the output too.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: tfexpand-system
  name: tfexpand
  description: The same, with the tfexpand that is on PATH.
  language: system
  entry: *generate
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: tfexpand-get
  name: tfexpand get
  description: Fetches remote platforms and modules. List it before the hook tfexpand.
  language: golang
  entry: tfexpand get
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
