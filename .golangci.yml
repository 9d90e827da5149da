version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    # Imports run one way: configs and graph, then nodes, then engine, then cmd.
    depguard:
      rules:
        configs:
          files: ["${base-path}/configs/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/graph, desc: configs only reads files}
            - {pkg: github.com/tfexpand/tfexpand/nodes, desc: configs only reads files}
            - {pkg: github.com/tfexpand/tfexpand/engine, desc: configs only reads files}
            - {pkg: github.com/tfexpand/tfexpand/cmd, desc: configs only reads files}
        graph:
          files: ["${base-path}/graph/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/, desc: graph knows nothing of Terraform}
        nodes:
          files: ["${base-path}/nodes/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/engine, desc: a walk knows nothing of output folders}
            - {pkg: github.com/tfexpand/tfexpand/cmd, desc: a walk knows nothing of output folders}
        evaluator:
          files: ["${base-path}/nodes/internal/partial/**", "${base-path}/nodes/internal/funcs/**", "${base-path}/nodes/internal/syntax/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/configs$, desc: the evaluator sees expressions alone}
            - {pkg: github.com/tfexpand/tfexpand/configs/registry, desc: the evaluator sees expressions alone}
            - {pkg: github.com/tfexpand/tfexpand/nodes/internal/block, desc: the evaluator sees expressions alone}
        link:
          files: ["${base-path}/nodes/internal/link/**", "${base-path}/nodes/internal/block/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/graph, desc: linking takes blocks and returns blocks}
            - {pkg: github.com/tfexpand/tfexpand/nodes/internal/render, desc: linking takes blocks and returns blocks}
            - {pkg: github.com/tfexpand/tfexpand/nodes/internal/upstream, desc: linking takes blocks and returns blocks}
            - {pkg: github.com/tfexpand/tfexpand/nodes/internal/assets, desc: linking takes blocks and returns blocks}
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/cmd, desc: the library does not know the command}
        network:
          files: ["!${base-path}/cmd/tfexpand/internal/fetch/**", "!${base-path}/engine/tofutest/**", "!$test"]
          deny:
            - {pkg: net/http, desc: only get uses the network}
            - {pkg: github.com/hashicorp/go-retryablehttp, desc: only get uses the network}
        fetch:
          files: ["!${base-path}/cmd/tfexpand/get.go", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/cmd/tfexpand/internal/fetch, desc: only get uses the network}
        history:
          files: ["${base-path}/engine/internal/manifest/**", "${base-path}/engine/internal/output/**", "${base-path}/engine/internal/history/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/engine/internal/guard, desc: a folder is read and followed before it is judged}
            - {pkg: github.com/tfexpand/tfexpand/engine/internal/reconcile, desc: a folder is read and followed before it is judged}
        guard:
          files: ["${base-path}/engine/internal/guard/**", "!$test"]
          deny:
            - {pkg: github.com/tfexpand/tfexpand/engine/internal/reconcile, desc: a guard judges only the change that it is given}
            - {pkg: github.com/tfexpand/tfexpand/engine/internal/git, desc: a guard judges only the change that it is given}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      # Unchecked errors from Close, Flush, Remove and printing.
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/tfexpand/tfexpand

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
