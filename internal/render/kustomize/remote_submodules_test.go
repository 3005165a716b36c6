package kustomize

import "testing"

func TestSubmodulesAreSkippedOnlyWhenTheURLSaysSo(t *testing.T) {
	for query, want := range map[string]bool{"": false, "&submodules=true": false, "&submodules=no": false, "&submodules=false": true, "&submodules=0": true} {
		if remote, _, _ := ParseRemote("https://git.example.com/team/base?ref=v1" + query); remote.SkipsSubmodules != want {
			t.Errorf("%q gives %+v", query, remote)
		}
	}
}
