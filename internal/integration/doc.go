// Package integration tests slipway as it is installed and run: by pre-commit, by the GitHub Action
// and from an archive. Its tests need git, make, bash and pre-commit, and run with `make integration`.
package integration
