# Every target but race and fuzz compiles with the same flags, so the tree is compiled only once.
export CGO_ENABLED := 0

.PHONY: build test
build:
	go build -o bin/ ./cmd/slipway

test:
	go test ./...
