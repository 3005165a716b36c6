package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/schemas"
)

// inputFlags are the flags of the commands that read manifests. Each command adds the groups that it heeds.
type inputFlags struct {
	kubeVersions                              []string
	applier, namespace, releaseName           string
	loadRestrictor                            string
	cluster, values, set, schemas, registries []string
	noCache, verbose                          bool

	config                              string
	noConfig, exploreValues             bool
	policies, enable, disable, severity []string

	failOn, baseline, changedSince, base string
	failUnchecked                        bool
	noBaseline, staged                   bool
	// editsWorkTree is true when the files on disk are to be judged, whatever is staged.
	editsWorkTree bool
}

// addVersion adds the flag that chooses the release.
func (f *inputFlags) addVersion(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.kubeVersions, "kube-version", nil,
		fmt.Sprintf("the Kubernetes `VERSION` to judge by, %s to %s (default the newest)", schemas.Oldest(), schemas.Newest()))
	var versions []string
	for v := schemas.Newest(); v >= schemas.Oldest(); v-- {
		versions = append(versions, v.String())
	}
	offer(command, "kube-version", versions)
}

// kubeVersion returns the last that was given, or "".
func (f *inputFlags) kubeVersion() settings.KubeVersion {
	if len(f.kubeVersions) == 0 {
		return ""
	}
	return settings.KubeVersion(f.kubeVersions[len(f.kubeVersions)-1])
}

// addInput adds the flags that say how to render, and what the cluster is like.
func (f *inputFlags) addInput(command *cobra.Command) {
	flags, appliers, restrictors := command.Flags(), settings.Applier("").Choices(), settings.LoadRestrictor("").Choices()
	flags.SortFlags = false
	flags.StringArrayVar(&f.cluster, "cluster", nil, "what the cluster holds: \"empty\", or the objects in `PATH` (may repeat; default unknown)")
	flags.StringVar(&f.applier, "applier", "", "`WHO` applies: "+strings.Join(appliers, ", ")+" (default told from the input)")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "the `NAMESPACE` of objects that name none, and of a chart's release")
	flags.StringArrayVar(&f.values, "values", nil, "a values `FILE` for charts (may repeat)")
	flags.StringArrayVar(&f.set, "set", nil, "a value for charts, as `KEY=VALUE` (may repeat)")
	flags.StringVar(&f.releaseName, "release-name", "", "the `NAME` of a chart's release")
	flags.StringVar(&f.loadRestrictor, "load-restrictor", "", "as in kustomize, `WHICH` is "+strings.Join(restrictors, " or ")+" (default told from the repository)")
	flags.StringArrayVar(&f.schemas, "schemas", nil, "a `PATH` with CRDs, saved OpenAPI or JSON schemas (may repeat)")
	flags.StringSliceVar(&f.registries, "allow-registry", nil, "a `HOST` that the cluster can pull from; all others are refused (may repeat)")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "say on standard error what each file was taken for")
	offer(command, "applier", appliers)
	offer(command, "load-restrictor", restrictors)
}

// addSettings adds the flags that name the settings and the policies.
func (f *inputFlags) addSettings(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.config, "config", "", "the settings `FILE` (default the nearest "+settings.FileName+")")
	flags.BoolVar(&f.noConfig, "no-config", false, "read no settings file")
	f.addPolicies(command)
}

func (f *inputFlags) addPolicies(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.policies, "policy", nil, "a `PATH` with more Rego rules (may repeat)")
}

// addRules adds those of addSettings, and the flags that turn rules on and off.
func (f *inputFlags) addRules(command *cobra.Command) {
	f.addSettings(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.enable, "enable", nil, "turn on a `RULE`, a pack, or all (may repeat)")
	flags.StringSliceVar(&f.disable, "disable", nil, "turn off a `RULE`, a pack, a family, or all (may repeat)")
	flags.StringSliceVar(&f.severity, "severity", nil, "give a rule's findings a severity, as `RULE=LEVEL` (may repeat)")
	for _, name := range []string{"enable", "disable"} {
		completeWith(command, name, completeRulesAndPacks)
	}
}

func (f *inputFlags) addExploring(command *cobra.Command) {
	command.Flags().BoolVar(&f.exploreValues, "explore-values", false, "also render the branches of charts that the given values leave off")
}

// addChanges adds the flags that say which change is judged.
func (f *inputFlags) addChanges(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.changedSince, "changed-since", "", "report only on what the change since the git revision `REV` touches or breaks")
	flags.BoolVar(&f.staged, "staged", false, "judge what is staged, and report only on what that touches or breaks")
}

// addVerdict adds the flags that choose which findings are reported, and which fail the run.
func (f *inputFlags) addVerdict(command *cobra.Command) {
	flags := command.Flags()
	f.addBase(command, "")
	f.addChanges(command)
	flags.StringVar(&f.baseline, "baseline", "", "leave out the findings recorded in `FILE` (default the nearest baseline)")
	flags.BoolVar(&f.noBaseline, "no-baseline", false, "report the baseline's findings too")
	flags.StringVar(&f.failOn, "fail-on", "", "the least `SEVERITY` that fails the run: error (default), warning, none")
	flags.BoolVar(&f.failUnchecked, "fail-unchecked", false, "also fail if any object had no schema, or any part could not be rendered")
	offer(command, "fail-on", settings.Never.Choices())
}

// check reports the first flag with a value that it does not take.
func (f *inputFlags) check() error {
	if f.kubeVersion() != "" {
		if err := f.kubeVersion().Check(); err != nil {
			return fmt.Errorf("--kube-version: %w", err)
		}
	}
	for _, value := range f.set {
		if !strings.Contains(value, "=") {
			return fmt.Errorf("--set: %q has no value; write KEY=VALUE", value)
		}
	}
	return firstError(
		checkChoice("applier", f.applier, settings.Applier("").Choices()),
		checkChoice("load-restrictor", f.loadRestrictor, settings.LoadRestrictor("").Choices()),
		checkChoice("fail-on", f.failOn, settings.Never.Choices()),
		checkApart("config", f.config != "", "no-config", f.noConfig),
		checkApart("baseline", f.baseline != "", "no-baseline", f.noBaseline),
		checkApart("changed-since", f.changedSince != "", "staged", f.staged),
	)
}

func (f *inputFlags) levels() (settings.Levels, error) {
	levels := settings.Levels{}
	for _, name := range f.enable {
		levels[name] = settings.On
	}
	for _, name := range f.disable {
		if levels[name] == settings.On {
			return nil, fmt.Errorf("%q is given to both --enable and --disable", name)
		}
		levels[name] = settings.Off
	}
	for _, pair := range f.severity {
		name, level, _ := strings.Cut(pair, "=")
		if level == "" {
			return nil, fmt.Errorf("--severity: %q has no level; write RULE=LEVEL", pair)
		}
		if err := checkChoice("severity", level, settings.On.Choices()); err != nil {
			return nil, err
		}
		levels[name] = settings.Level(level)
	}
	return levels, nil
}

func checkChoice(flag, value string, choices []string) error {
	if err := settings.OneOf(value, choices); value != "" && err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	return nil
}

func checkApart(flag string, given bool, other string, otherGiven bool) error {
	if given && otherGiven {
		return fmt.Errorf("--%s and --%s cannot be given together", flag, other)
	}
	return nil
}

func firstError(errs ...error) error { return cmp.Or(errs...) }
