//go:build unix

package main

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestOutputSeesThroughLinks(t *testing.T) {
	enter(t, "-- app/a.yaml --\n"+vendoredConfigMap+"-- out/README --\n")
	must(t, errors.Join(os.Symlink("app/a.yaml", "soft"), os.Link("app/a.yaml", "hard"), os.Symlink("out", "alias")))
	for _, name := range []string{"soft", "hard"} {
		slipway(t, "lint app --output json="+name).want(t, statusFailed, "is an input")
	}
	slipway(t, "lint app --output json=out/new --output junit=alias/new").want(t, statusFailed, "are the same file")
}

func TestOutputSparesTheFileOnStandardInput(t *testing.T) {
	enter(t, "-- a.txt --\n"+vendoredConfigMap)
	in, err := os.Open("a.txt")
	must(t, err)
	defer in.Close()
	var said strings.Builder
	status := run(t.Context(), []string{"lint", "-", "--output", "json=a.txt"}, streams{in, &said, &said})
	outcome{status: status, out: said.String()}.want(t, statusFailed, "is an input")
}

func TestRedirectedStandardOutputLosesNoReport(t *testing.T) {
	enter(t, "-- app/a.yaml --\n"+vendoredConfigMap)
	must(t, os.Symlink("/dev/stdout", "link"))
	want := slipway(t, "lint app --format json").out + slipway(t, "lint app").out
	redirected := func(commandLine string) outcome {
		out, err := os.Create("out")
		must(t, err)
		defer out.Close()
		_, wait := start(t, out, commandLine)
		return wait()
	}
	for _, name := range []string{"/dev/stdout", "/dev/fd/1", "link"} {
		if redirected("lint app --output json="+name).want(t, statusClean); readFile(t, "out") != want {
			t.Errorf("%s gives\n%s", name, readFile(t, "out"))
		}
	}
	redirected("lint app --output json=out").want(t, statusFailed, "the file that standard output")
}
