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
        - pattern: ^(os\.(Open|OpenFile|OpenRoot|OpenInRoot|ReadFile|ReadDir|Readlink|Stat|Lstat|DirFS)|filepath\.(Walk|WalkDir|Glob|EvalSymlinks)|workdir\.(Real|Exists|IsDir))$
          msg: the input is read only through a snapshot of internal/source
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [forbidigo]
        path: ^schemas/generate/|^internal/conformance/|/lsptest/|_test\.go$
      - linters: [forbidigo]
        path: ^cmd/
        text: only cmd exits
      # The snapshot itself, and what keeps files of slipway's own.
      - linters: [forbidigo]
        path: ^internal/(source/[^/]*$|workdir/|cache/|atomicfile/|vendored/fetch/)
        text: through a snapshot
      # These check what the command line names, or a file that is about to be written.
      - linters: [forbidigo]
        path: ^cmd/slipway/(paths|root|test|init|baseline|output|output_files|output_inputs)\.go$|^internal/fix/(write|hardlinks)\.go$
        text: through a snapshot
      # A worker is a process of its own, and this file is its main.
      - linters: [forbidigo]
        path: ^internal/worker/serve\.go$
        text: only cmd exits
      # Users still write the fields that kustomize has deprecated, so they must be read.
      - linters: [staticcheck]
        path: ^internal/render/kustomize/
        text: SA1019
      - linters: [errcheck]
        source: defer .*\.Close\(\)

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
