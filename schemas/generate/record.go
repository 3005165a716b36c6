package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const recordedFolder = "../recorded"

// everythingOn returns the flags for all that a server can serve. In old releases api/all leaves some out.
func everythingOn(version string) string {
	flags := "--feature-gates=AllAlpha=true,AllBeta=true --runtime-config=api/all=true"
	minor := strings.Split(version+".", ".")[1]
	if slices.Contains([]string{"17", "18", "19", "20"}, minor) {
		flags += ",discovery.k8s.io/v1alpha1=true"
	}
	if minor == "17" {
		for _, resource := range []string{"daemonsets", "deployments", "networkpolicies", "podsecuritypolicies", "replicasets"} {
			flags += ",extensions/v1beta1/" + resource + "=true"
		}
	}
	return flags
}

// answers are what one running server says of its API.
type answers struct {
	Versions    []resourceList
	Definitions map[string]*definition
}

type resourceList struct {
	GroupVersion string
	Resources    []struct {
		Name, Kind string
		Namespaced bool
	}
}

// record starts each server twice: as it comes, and with every API switched on.
func record(versions []string) error {
	for _, version := range versions {
		byDefault, err := ask(version, "")
		if err != nil {
			return err
		}
		all, err := ask(version, everythingOn(version))
		if err != nil {
			return err
		}
		kinds := all.kinds(off)
		maps.Copy(kinds, byDefault.kinds(served))
		maps.Copy(all.Definitions, byDefault.Definitions)
		base := filepath.Join(recordedFolder, version)
		if err := errors.Join(writeKinds(base+".tsv", kinds), writeDefinitions(base+".json.gz", all.Definitions)); err != nil {
			return err
		}
	}
	return nil
}

// ask runs this program again beside a fresh server, which cannot be reached from here.
func ask(version, serverArgs string) (*answers, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command("./with-cluster", version, self, "ask")
	command.Env = append(os.Environ(), "CONTROLLERS=0", "APISERVER_ARGS="+serverArgs)
	found := &answers{}
	return found, decodeOutput(command, found)
}

func decodeOutput[T any](command *exec.Cmd, into *T) error {
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return json.Unmarshal(output, into)
}

func get[T any](path string, into *T) error {
	return decodeOutput(exec.Command("kubectl", "get", "--raw", path), into)
}

func printAnswers() error {
	var found answers
	var discovery struct {
		Groups []struct{ Versions []resourceList }
	}
	if err := errors.Join(get("/openapi/v2", &found), get("/apis", &discovery)); err != nil {
		return err
	}
	paths := []string{"/api/v1"}
	for _, group := range discovery.Groups {
		for _, version := range group.Versions {
			paths = append(paths, "/apis/"+version.GroupVersion)
		}
	}
	found.Versions = make([]resourceList, len(paths))
	for i, path := range paths {
		if err := get(path, &found.Versions[i]); err != nil {
			return err
		}
	}
	return json.NewEncoder(os.Stdout).Encode(found)
}

func (a *answers) kinds(in state) map[kindID]serving {
	kinds := map[kindID]serving{}
	for _, version := range a.Versions {
		for _, resource := range version.Resources {
			if !strings.Contains(resource.Name, "/") {
				kinds[kindID{version.GroupVersion, resource.Kind}] = serving{resource.Name, scopeOf(resource.Namespaced), in}
			}
		}
	}
	return kinds
}

func writeKinds(name string, kinds map[kindID]serving) error {
	table := []byte("# format 1: apiVersion, kind, resource, scope, state\n")
	for _, id := range slices.SortedFunc(maps.Keys(kinds), kindID.compare) {
		k := kinds[id]
		table = fmt.Appendf(table, "%s\t%s\t%s\t%s\t%s\n", id.apiVersion, id.kind, k.resource, k.scope, k.state)
	}
	return os.WriteFile(name, table, 0o644)
}

func writeDefinitions(name string, definitions map[string]*definition) error {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(definitions), packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(name, packed.Bytes(), 0o644)
}

// checkAgainstRecording fails where the derived kinds are not those of the release's recorded
// server. The rules that pass here are all that the releases without a recording have to go by.
func (a *api) checkAgainstRecording() error {
	names, err := filepath.Glob(filepath.Join(recordedFolder, fmt.Sprintf("1.%d.*.tsv", a.minor)))
	if err != nil || len(names) == 0 {
		return err
	}
	table, err := os.ReadFile(names[0])
	if err != nil {
		return err
	}
	derived := map[kindID]serving{}
	for id, k := range a.kinds {
		if k.state != absent {
			derived[id] = k.serving
		}
	}
	var faults []error
	for line := range strings.Lines(string(table)) {
		if cells := strings.Fields(line); cells[0] != "#" {
			id, recorded := kindID{cells[0], cells[1]}, serving{cells[2], cells[3], state(cells[4])}
			if derived[id] != recorded {
				faults = append(faults, fmt.Errorf("%v is derived as %v, but the server says %v", id, derived[id], recorded))
			}
			delete(derived, id)
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(derived), kindID.compare) {
		faults = append(faults, fmt.Errorf("%v is derived as %v, but the server lacks it", id, derived[id]))
	}
	return errors.Join(faults...)
}
