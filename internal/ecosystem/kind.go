// Package ecosystem says, as data, what the objects of operators need, make and select. Each operator
// has a file in operators, in the format of the settings' kinds.
package ecosystem

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Kinds are keyed by KIND.GROUP, where either part may hold * and ?.
type Kinds map[Pattern]Kind

// Kind is what an operator does with the objects of one kind.
type Kind struct {
	ClusterScoped bool        `yaml:"cluster-scoped" doc:"Its objects have no namespace."`
	MakesMore     Frequency   `yaml:"makes-more" doc:"Whether its operator makes objects that are not listed under makes. The default is often."`
	InstallsKinds bool        `yaml:"installs-kinds" doc:"Its operator installs other software, with any CRDs."`
	Pods          Path        `yaml:"pods" doc:"A pod template, whose references are needs. One at spec.template is found without this."`
	Needs         []Reference `yaml:"needs" doc:"The objects that it names, and that must exist."`
	Makes         []Product   `yaml:"makes" doc:"The objects that its operator makes for it."`
	Defines       []Target    `yaml:"defines" doc:"The kinds whose CRDs its operator makes for it."`
	Selects       []Selection `yaml:"selects" doc:"The Services or pods that it picks by their labels."`
	Texts         []Text      `yaml:"texts" doc:"Its strings that are written in some language."`
}

// Scope picks the places of an object that an entry is about.
type Scope struct {
	Each   List[Path]      `yaml:"each" doc:"The entry holds for each value at these paths. A path that starts with a dot goes on from there."`
	When   List[Condition] `yaml:"when" doc:"Only where all of these hold."`
	Unless List[Condition] `yaml:"unless" doc:"Only where none of these holds."`
}

// Target is a kind. Of each list, the first text whose fields are all set counts.
type Target struct {
	Scope `yaml:",inline"`
	Kind  List[Template] `yaml:"kind" required:"true" doc:"The kind."`
	Group List[Template] `yaml:"group" doc:"Its API group, or an apiVersion. The default is the core group."`
}

// Object is one of some kind.
type Object struct {
	Target    `yaml:",inline"`
	Name      List[Template] `yaml:"name" required:"true" doc:"The object's name."`
	Namespace List[Template] `yaml:"namespace" doc:"Its namespace. The default is that of the object that names it."`
	Form      Form           `yaml:"form" doc:"How the name holds a namespace, if it does."`
}

// Reference is an object that another needs.
type Reference struct {
	Object   `yaml:",inline"`
	Key      List[Template] `yaml:"key" doc:"The key that a Secret or ConfigMap must have."`
	Port     Path           `yaml:"port" doc:"The number or name of the port that a Service must have."`
	Relation string         `yaml:"relation" doc:"The words between the two objects in a message. The default is \"refers to\"."`
}

// Product is an object that an operator makes.
type Product struct {
	Object `yaml:",inline"`
	Keys   []KeySet `yaml:"keys" doc:"The keys of a Secret or ConfigMap. With none it may have any."`
	Labels Path     `yaml:"labels" doc:"The labels that it is given."`
}

// KeySet is some keys.
type KeySet struct {
	When   List[Condition] `yaml:"when" doc:"Only where all of these hold."`
	Unless List[Condition] `yaml:"unless" doc:"Only where none of these holds."`
	Names  List[Template]  `yaml:"names" required:"true" doc:"The keys. A field alone stands for all of its values, or for a mapping's keys, and * for any key."`
}

// Selection is a choice of objects by their labels.
type Selection struct {
	Scope         `yaml:",inline"`
	Kind          Selectable `yaml:"kind" required:"true" doc:"What it picks."`
	Selector      Path       `yaml:"selector" required:"true" doc:"A label selector, or a plain mapping of labels."`
	Namespaces    Path       `yaml:"namespaces" doc:"The names of the namespaces to look in. The default is its own."`
	AllNamespaces Condition  `yaml:"all-namespaces" doc:"Where this holds, it looks in every namespace."`
	Ports         Path       `yaml:"ports" doc:"The names of ports, each of which one of the picked objects must have."`
}

// Text is a string in some language.
type Text struct {
	Scope    `yaml:",inline"`
	At       List[Path] `yaml:"at" required:"true" doc:"The strings."`
	Language Language   `yaml:"language" required:"true" doc:"Their language."`
	Inputs   []KeySet   `yaml:"inputs" doc:"The keys that a template may read. With none it may read any."`
}

// Frequency says how usual something is.
type Frequency string

// The frequencies.
const (
	Never  Frequency = "never"
	Rarely Frequency = "rarely"
	Often  Frequency = "often"
)

// Choices returns every frequency.
func (Frequency) Choices() []string { return []string{string(Never), string(Rarely), string(Often)} }

// Form is a way to write a namespace and a name as one string.
type Form string

// A host is NAME or NAME.NAMESPACE.svc.cluster.local.
const (
	Slashed Form = "namespace/name"
	Host    Form = "host"
)

// Choices returns every form.
func (Form) Choices() []string { return []string{string(Slashed), string(Host)} }

// Selectable is a kind that can be picked by labels.
type Selectable string

// Choices returns both kinds.
func (Selectable) Choices() []string { return []string{"Service", "Pod"} }

// Language is that of a string.
type Language string

// The languages.
const (
	PromQL         Language = "promql"
	PromQLSelector Language = "promql-selector"
	AlertTemplate  Language = "alert-template"
	SecretTemplate Language = "external-secret-template"
	GoTemplate     Language = "go-template"
	CEL            Language = "cel"
	Rego           Language = "rego"
)

// Choices returns every language.
func (Language) Choices() []string {
	return []string{string(PromQL), string(PromQLSelector), string(AlertTemplate), string(SecretTemplate), string(GoTemplate), string(CEL), string(Rego)}
}

// List is a list, which may be written as its only item.
type List[T ~string] []T

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List[T]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List[T]{T(node.Value)}
		return nil
	}
	return node.Decode((*[]T)(l))
}

// add lays more over k. The lists add up.
func (k *Kind) add(more Kind) {
	*k = Kind{
		ClusterScoped: k.ClusterScoped || more.ClusterScoped, InstallsKinds: k.InstallsKinds || more.InstallsKinds,
		MakesMore: cmp.Or(more.MakesMore, k.MakesMore), Pods: cmp.Or(more.Pods, k.Pods),
		Needs: slices.Concat(k.Needs, more.Needs), Makes: slices.Concat(k.Makes, more.Makes), Defines: slices.Concat(k.Defines, more.Defines),
		Selects: slices.Concat(k.Selects, more.Selects), Texts: slices.Concat(k.Texts, more.Texts),
	}
}
