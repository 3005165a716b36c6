# A cold build takes minutes, so all targets share one set of compiler flags and one build cache.
# Only race, fuzz and dist compile the tree again.
export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
# `make dist TRIMPATH=` reuses the build cache, and leaves this machine's paths in the binary.
TRIMPATH ?= -trimpath
FUZZTIME ?= 20s
# .golangci.yml lists the same tags.
TAGS := bench,conformance,integration

.PHONY: build test lint schemas conformance integration race fuzz bench dist clean

build:
	go build -o bin/ ./cmd/slipway

test:
	go test ./...

# golangci-lint caches a finding under its file's absolute path, and replays it for any copy of the
# package. From another checkout that path misses the exclusions, so each one has its own cache.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache/$(firstword $(shell pwd -P | cksum))
lint:
	go list -m all >/dev/null
	go vet -tags $(TAGS) ./...
	golangci-lint run ./...
	cd schemas/generate && go vet ./... && golangci-lint run ./...

schemas:
	go -C schemas/generate run .

# The controllers' answers are saved, and then replayed. There are none where their round cannot run.
conformance: export CONFORMANCE_ANSWERS = $(CURDIR)/bin/answers
conformance:
	rm -rf bin/answers
	go test -tags conformance -v -count=1 -timeout 0 ./internal/conformance/...
	[ ! -d bin/answers ] || go test -v -count=1 -timeout 0 ./cmd/slipway -run RecordedSyncs -answers "$$CONFORMANCE_ANSWERS"

integration:
	go test -tags integration -v -count=1 -timeout 30m ./internal/integration

race:
	CGO_ENABLED=1 go test -race -timeout 60m ./...

fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' analyzers cmd internal schemas | sort | \
	while IFS=': ' read -r file _ target; do \
		echo "$$file: $$target"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit 1; \
	done

bench:
	go test -tags bench,conformance -v -count=1 -timeout 0 ./internal/bench

dist:
	TRIMPATH='$(TRIMPATH)' bash .ci/dist '$(VERSION)' $(PLATFORMS)

clean:
	rm -rf bin dist
