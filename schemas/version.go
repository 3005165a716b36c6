// Package schemas holds the served kinds and OpenAPI definitions of each Kubernetes minor release.
package schemas

import (
	"fmt"
	"regexp"
	"strconv"
)

// Version is a minor release of Kubernetes 1: 34 stands for 1.34.
type Version int

var versionPattern = regexp.MustCompile(`^v?(\d+)\.(\d+)(\.\d+)?([-+].*)?$`)

// Oldest returns the first release that is built in.
func Oldest() Version { return table().all.first() }

// Newest returns the last release that is built in.
func Newest() Version { return table().all.last() }

// ParseVersion reads a release as people and servers write it: 1.16, v1.16.2, v1.29.4-eks-036c24b.
func ParseVersion(text string) (Version, error) {
	parts := versionPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%q is not a Kubernetes version; write one like %s", text, Newest())
	}
	minor, err := strconv.Atoi(parts[2])
	if version := Version(minor); err == nil && parts[1] == "1" && version >= Oldest() && version <= Newest() {
		return version, nil
	}
	return 0, fmt.Errorf("version %s of Kubernetes is outside the built-in range, %s to %s", text, Oldest(), Newest())
}

func (v Version) String() string { return "1." + strconv.Itoa(int(v)) }
