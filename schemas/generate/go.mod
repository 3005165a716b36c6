module github.com/slipway-lint/slipway/schemas/generate

go 1.26.0
