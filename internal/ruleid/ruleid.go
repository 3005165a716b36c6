// Package ruleid declares the name of each rule that is written in Go.
package ruleid

// ID names a rule. It is no string, so that a misspelt name does not compile. Its zero value is no rule.
type ID struct{ Name string }

func (id ID) String() string { return id.Name }

// IsZero reports whether the ID names no rule.
func (id ID) IsZero() bool { return id.Name == "" }

// The input rules.
var (
	YAMLSyntax      = ID{"yaml-syntax"}
	DuplicateKey    = ID{"duplicate-key"}
	NotAnObject     = ID{"not-an-object"}
	ObjectDropped   = ID{"object-dropped"}
	DuplicateObject = ID{"duplicate-object"}
	RenderFailed    = ID{"render-failed"}
	RenderSkipped   = ID{"render-skipped"}
	NotDeployed     = ID{"not-deployed"}
	NoEffect        = ID{"no-effect"}
	LimitExceeded   = ID{"limit-exceeded"}
	UnreadableFile  = ID{"unreadable-file"}
)

// The api rules.
var (
	APIRemoved     = ID{"api-removed"}
	APIDeprecated  = ID{"api-deprecated"}
	APIUnavailable = ID{"api-unavailable"}
	UnknownKind    = ID{"unknown-kind"}
)

// The object rules.
var (
	UnknownField        = ID{"unknown-field"}
	WrongType           = ID{"wrong-type"}
	MissingField        = ID{"missing-field"}
	InvalidValue        = ID{"invalid-value"}
	RefusedAfterUpgrade = ID{"refused-after-upgrade"}
	IgnoredField        = ID{"ignored-field"}
	ServerWarning       = ID{"server-warning"}
)

// The order rules.
var (
	NamespaceMissing = ID{"namespace-missing"}
	NamespaceOrder   = ID{"namespace-order"}
	CRDOrder         = ID{"crd-order"}
	WebhookOrder     = ID{"webhook-order"}
	DependencyOrder  = ID{"dependency-order"}
	PartialInstall   = ID{"partial-install"}
)

// The webhook rules.
var (
	WebhookCycle   = ID{"webhook-cycle"}
	WebhookBackend = ID{"webhook-backend"}
)

// The reference rules.
var (
	ReferenceMissing  = ID{"reference-missing"}
	RouteUnattached   = ID{"route-unattached"}
	SelectorUnmatched = ID{"selector-unmatched"}
	PortMismatch      = ID{"port-mismatch"}
	RouteConflict     = ID{"route-conflict"}
	PodCannotStart    = ID{"pod-cannot-start"}
	VolumeContention  = ID{"volume-contention"}
)

// The admission rules.
var (
	PodSecurity      = ID{"pod-security"}
	AdmissionPolicy  = ID{"admission-policy"}
	Quota            = ID{"quota"}
	ApplierForbidden = ID{"applier-forbidden"}
)

// The lifecycle rules.
var (
	ImmutableField  = ID{"immutable-field"}
	AlreadyExists   = ID{"already-exists"}
	FieldConflict   = ID{"field-conflict"}
	DataLoss        = ID{"data-loss"}
	UninstallOrder  = ID{"uninstall-order"}
	ReleaseTooLarge = ID{"release-too-large"}
)

// The exceptions rules.
var (
	ExceptionInvalid = ID{"exception-invalid"}
	ExceptionUnused  = ID{"exception-unused"}
)
