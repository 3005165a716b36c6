package apiserver

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

func TestCatalogIsSureOnlyWhereNoReleaseDiffers(t *testing.T) {
	sync := func(spec string) string {
		return object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "spec: {sourceRef: {kind: GitRepository, name: all}, "+spec+"}")
	}
	route := func(spec string) string { return object("gateway.networking.k8s.io/v1", "HTTPRoute", "spec: "+spec) }
	secret := func(spec string) string { return object("external-secrets.io/v1", "ExternalSecret", "spec: "+spec) }
	checkAll(t, map[string]scenario{
		"a valid object": {object: sync("interval: 1h, prune: true")},
		"a misspelt field": {
			object: sync("intervall: 1h, prune: true"), want: []string{"error unknown-field spec.intervall"},
			repair: finding.Repair{Kind: finding.RenameKey, Text: "interval"},
		},
		"a field of another release": {
			object: sync("interval: 1h, prune: true, canary: {}"), want: []string{"warning unknown-field spec.canary"}, mentions: "Flux kustomize-controller v1.",
		},
		"a near name with another sort of value": {object: sync("interval: 1h, prune: true, paths: [a]"), want: []string{"warning unknown-field spec.paths"}},
		"a missing field":                        {object: sync("interval: 1h"), want: []string{"error missing-field spec.prune"}},
		"a missing field that a new one may replace": {
			object: sync("prune: true, schedule: daily"), want: []string{"warning missing-field spec.interval", "warning unknown-field spec.schedule"},
		},
		"a pattern":         {object: sync("interval: 1d, prune: true"), want: []string{"error invalid-value spec.interval"}},
		"a wrong type":      {object: sync("interval: 1h, prune: 'true'"), want: []string{"error wrong-type spec.prune"}},
		"a misspelt choice": {object: sync("interval: 1h, prune: true, deletionPolicy: orphan"), want: []string{"error invalid-value spec.deletionPolicy"}},
		"a new choice":      {object: sync("interval: 1h, prune: true, deletionPolicy: Archive"), want: []string{"warning invalid-value spec.deletionPolicy"}},
		"a variable":        {object: route("{hostnames: ['web.${DOMAIN}']}"), want: []string{"warning invalid-value spec.hostnames[0]"}},
		"a choice of Gateway API's experimental channel": {object: route("{rules: [{filters: [{type: ExternalAuth}]}]}")},
		"what only the newest release refuses": {
			object: object("monitoring.coreos.com/v1", "ServiceMonitor", "spec: {selector: {}, endpoints: [{relabelings: [{modulus: -1}]}]}"),
			want:   []string{"warning invalid-value spec.endpoints[0].relabelings[0].modulus"},
		},
		"a missing field that a webhook may fill in": {
			object: object("postgresql.cnpg.io/v1", "Backup", "spec: {}"), want: []string{"warning missing-field spec.cluster"},
		},
		"a new field of a project that is far behind": {object: secret("{syncWindows: {}}"), want: []string{"note unknown-field spec.syncWindows"}},
		"a slip in a project that is far behind":      {object: secret("{refreshIntervall: 1h}"), want: []string{"error unknown-field spec.refreshIntervall"}},
		"a protobuf enum": {
			object: object("security.istio.io/v1", "PeerAuthentication", "spec: {mtls: {mode: Strict}}"), want: []string{"error invalid-value spec.mtls.mode"},
		},
		"a CRD wins": {
			object: object("cert-manager.io/v1", "Certificate", "spec: {secretname: 1}"),
			definition: `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: certificates.cert-manager.io}, spec: {
  group: cert-manager.io, scope: Namespaced, names: {kind: Certificate, plural: certificates},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
		},
	})
}

func TestEveryCatalogedSchemaLoads(t *testing.T) {
	configure()
	for _, kind := range catalog.Kinds() {
		if loaded := catalogEndpoint(kind.GroupVersionKind, schemas.Newest()); loaded.shape == nil || loaded.codec.(customCodec).structural == nil {
			t.Errorf("%s has no structural schema", kind.GroupVersionKind)
		}
	}
}
