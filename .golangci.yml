version: "2"

run:
  build-tags: [bench, conformance, integration]

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        unsupported-library:
          files: ["!**/internal/apiserver/**"]
          deny:
            - pkg: k8s.io/kubernetes/
              desc: it promises no stable API, so only internal/apiserver imports it
    errcheck:
      # Reports go through a buffer that keeps its first error for Flush.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print|println|os\.Exit|log\.Fatal(f|ln)?)$
          msg: only internal/report prints, and only cmd exits
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [forbidigo]
        path: ^cmd/|^schemas/generate/|_test\.go$
      - linters: [errcheck]
        source: defer .*\.Close\(\)

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
