# shellcheck shell=bash source-path=SCRIPTDIR
# Puts a release on the PATH of the later steps, if its archive has the right checksum.
source "$GITHUB_ACTION_PATH/common.sh"

# A misspelt switch would otherwise skip the plan, and pass.
for switch in "plan=$INPUT_PLAN" "allow-stale=$INPUT_ALLOW_STALE" "comment=$INPUT_COMMENT"; do
  [[ ${switch#*=} =~ ^(true|false)$ ]] || fail "The input ${switch%%=*} must be true or false, not \"${switch#*=}\"."
done
[[ $INPUT_VERSION =~ ^v?[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] ||
  fail "\"$INPUT_VERSION\" is not a release. Set the input version to a tag such as v0.2.0, or put that tag after the @ in uses."
[[ $INPUT_REPOSITORY =~ ^[0-9A-Za-z_.-]+/[0-9A-Za-z_.-]+$ ]] || fail "The input repository must be OWNER/NAME, not \"$INPUT_REPOSITORY\"."
number=${INPUT_VERSION#v}

case $RUNNER_OS in
  Linux) system=linux format=tar.gz ;;
  macOS) system=darwin format=tar.gz ;;
  Windows) system=windows format=zip ;;
  *) fail "tfexpand has no release for $RUNNER_OS." ;;
esac
case $RUNNER_ARCH in
  X64) processor=amd64 ;;
  ARM64) processor=arm64 ;;
  *) fail "tfexpand has no release for $RUNNER_ARCH processors." ;;
esac
archive=tfexpand_${number}_${system}_$processor.$format

folder=$(mktemp -d "$RUNNER_TEMP/tfexpand.XXXXXX")
cd "$folder" || exit

# Only the API serves the files of a private repository.
releases=$GITHUB_API_URL/repos/$INPUT_REPOSITORY/releases
request release.json "$releases/tags/v$number" --retry 3 ||
  fail "Cannot read the release v$number of $INPUT_REPOSITORY ($(answer release.json)). If that repository is private, set the input release-token."

download() {
  local id
  id=$(jq -j --arg name "$1" '.assets[] | select(.name == $name) | .id' release.json)
  [[ $id ]] || fail "The release v$number of $INPUT_REPOSITORY has no $1."
  request "$1" "$releases/assets/$id" --retry 3 --header 'Accept: application/octet-stream' || fail "Cannot download $1 ($(answer "$1"))."
}

download "$archive"
if [[ $INPUT_CHECKSUM ]]; then
  wanted=$(tr A-F a-f <<<"${INPUT_CHECKSUM#sha256:}" | tr -d '[:space:]')
else
  download checksums.txt
  wanted=$(awk -v name="$archive" '$2 == name { print $1 }' checksums.txt)
fi
actual=$(sha256 <"$archive")
[[ $actual == "$wanted" ]] || fail "The SHA-256 of $archive is $actual, and should be ${wanted:-in checksums.txt}. Nothing was installed."

mkdir bin
if [[ $format == zip ]]; then unzip -q "$archive" tfexpand.exe -d bin; else tar -xzf "$archive" -C bin tfexpand; fi
echo "$folder/bin" >>"$GITHUB_PATH"
echo "Installed $archive."
