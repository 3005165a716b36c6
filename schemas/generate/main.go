// Command generate writes the tables in ../data from the Go types of each Kubernetes release,
// and of the projects in the catalogue of CRDs.
//
//	generate                     write the tables
//	generate catalog             write only those of the catalogue
//	generate record VERSION...   write what real servers answer into ../recorded
package main

import (
	"errors"
	"fmt"
	"os"
)

// api is the built-in API of one release.
type api struct {
	minor       int
	source      *source
	kinds       map[kindID]*kind
	definitions map[string]*definition
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 0:
		return errors.Join(generate(), generateCatalog())
	case len(args) == 1 && args[0] == "catalog":
		return generateCatalog()
	case len(args) == 1 && args[0] == "ask":
		return printAnswers()
	case len(args) > 1 && args[0] == "record":
		return record(args[1:])
	}
	return errors.New("usage: generate [catalog | record VERSION...]")
}

func generate() error {
	var apis []*api
	for _, r := range releases {
		s := newSource(r)
		kinds, err := declaredKinds(s)
		if err != nil {
			return fmt.Errorf("1.%d: %w", r.minor, err)
		}
		apis = append(apis, &api{minor: r.minor, source: s, kinds: kinds})
	}
	deriveStates(apis)
	var faults []error
	for _, release := range apis {
		if err := errors.Join(release.checkAgainstRecording(), release.define()); err != nil {
			faults = append(faults, fmt.Errorf("1.%d: %w", release.minor, err))
		}
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	definitions, err := definitionsTable(apis)
	if err != nil {
		return err
	}
	if err := os.WriteFile("../data/definitions.tsv", []byte(definitions), 0o644); err != nil {
		return err
	}
	return os.WriteFile("../data/kinds.tsv", []byte(kindsTable(apis)), 0o644)
}

// define works out the definitions of the kinds that the release has.
func (a *api) define() (err error) {
	a.definitions = map[string]*definition{}
	d := &definer{source: a.source, defined: a.definitions}
	for _, k := range a.kinds {
		if k.state == absent {
			continue
		}
		if k.definition, err = d.define(k.declared); err != nil {
			return err
		}
	}
	return nil
}
