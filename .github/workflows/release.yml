name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Check that a build without the tag has the same number
        run: |
          built=$(go run -buildvcs=false ./cmd/tfexpand version)
          number=${GITHUB_REF_NAME%%-*}
          if [[ $built != "tfexpand $number-dev "* ]]; then
            echo "::error::The source calls itself $built. Set untagged in cmd/tfexpand/version.go to ${number#v}-dev, and tag that commit."
            exit 1
          fi
      - run: go test ./...
        env:
          CI: "" # skips the tests that need other programs
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          args: release --clean
        env:
          GORELEASER_CURRENT_TAG: ${{ github.ref_name }} # the commit may also have a release candidate's tag
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
        run: |
          prerelease=false
          if [[ $GITHUB_REF_NAME == *-* ]]; then prerelease=true; fi
          gh release create "$GITHUB_REF_NAME" dist/*.tar.gz dist/*.zip dist/checksums.txt \
            --repo "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --verify-tag --prerelease="$prerelease" \
            --notes "Before you upgrade, read [the steps]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME/docs/changelog.md)."
