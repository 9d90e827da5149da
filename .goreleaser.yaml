# Builds a release into dist. .github/workflows/release.yml publishes it, in whichever repository it runs.
version: 2
project_name: tfexpand

before:
  hooks:
    - mkdir -p completions
    - sh -c 'go run ./cmd/tfexpand completion bash > completions/tfexpand.bash'
    - sh -c 'go run ./cmd/tfexpand completion zsh > completions/_tfexpand'
    - sh -c 'go run ./cmd/tfexpand completion fish > completions/tfexpand.fish'
    - sh -c 'go run ./cmd/tfexpand completion powershell > completions/tfexpand.ps1'

builds:
  - main: ./cmd/tfexpand
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w{{ if not .IsSnapshot }} -X main.tag={{ .Tag }}{{ end }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# The Action finds an archive and the checksums by these names.
archives:
  - name_template: "tfexpand_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, completions/*, docs]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
