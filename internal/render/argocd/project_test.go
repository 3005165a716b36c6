package argocd

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

func projectWith(spec string) Project {
	text := "apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {name: team}\nspec: {" + spec + "}\n"
	return Project{manifest.Read("project.yaml", []byte(text), manifest.Kubectl).Objects[0]}
}

func TestAProjectComparesRepositoriesAsArgoCDSpellsThem(t *testing.T) {
	for _, test := range []struct {
		list, url string
		want      bool
	}{
		{`'*'`, "https://example.com/team/shop", true},
		{``, "https://example.com/team/shop", false},
		{`'https://example.com/Team/shop'`, "https://example.com/team/shop.git", true},
		{`'https://example.com/team/shop'`, "https://example.com/team/shop/", false},
		{`'https://example.com/team/shop'`, "git@example.com:team/shop", false},
		{`'git@example.com:team/*'`, "ssh://git@example.com/team/shop.git", true},
		{`'https://example.com/*'`, "https://example.com/team/shop", false},
		{`'https://example.com/**'`, "https://example.com/team/shop", true},
		{`'*', '!https://example.com/team/*'`, "https://example.com/team/shop", false},
		{`'!https://example.com/other/*'`, "https://example.com/team/shop", true},
		{`'${REPOSITORY}'`, "https://example.com/team/shop", true},
	} {
		if got := projectWith("sourceRepos: [" + test.list + "]").PermitsSource(test.url); got != test.want {
			t.Errorf("[%s] permits %s: %t", test.list, test.url, got)
		}
	}
}

func TestAProjectRulesOutOnlyTheDestinationsThatItSurelyDoes(t *testing.T) {
	byServer, byName := declared.Destination{Server: "https://prod.example.com"}, declared.Destination{Name: "prod"}
	for _, test := range []struct {
		list string
		to   declared.Destination
		want bool
	}{
		{`{server: '*', namespace: 'sh*'}`, byServer, true},
		{`{server: '*', namespace: web}`, byName, false},
		{`{server: '*'}`, byServer, false},
		{`{server: 'https://dev.example.com', namespace: '*'}`, byServer, false},
		{`{server: 'https://dev.example.com', namespace: '*'}`, byName, true},
		{`{name: dev, namespace: '*'}`, byName, false},
		{`{server: '*', namespace: '*'}, {server: '*', namespace: '!shop'}`, byName, false},
		{`{server: '*', namespace: '*'}, {server: 'https://dev.example.com', namespace: '!shop'}`, byName, true},
		{`{server: '*', namespace: '*'}, {name: '!prod', namespace: web}`, byName, false},
		{`{server: '*', namespace: '!kube-system'}`, byServer, true},
	} {
		if got := projectWith("destinations: ["+test.list+"]").PermitsDestination(test.to, "shop"); got != test.want {
			t.Errorf("[%s] permits %+v: %t", test.list, test.to, got)
		}
	}
}

func TestAProjectAllowsNamespacedKindsByDefaultAndNoOthers(t *testing.T) {
	role := schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "Role"}
	for _, test := range []struct {
		spec         string
		isNamespaced bool
		want         string
	}{
		{``, true, ""},
		{`namespaceResourceWhitelist: []`, true, "namespaceResourceWhitelist"},
		{``, false, "clusterResourceWhitelist"},
		{`clusterResourceWhitelist: [{group: '*', kind: '*', name: 'team-*'}]`, false, ""},
		{`clusterResourceWhitelist: [{group: '*', kind: '*', name: other}]`, false, "clusterResourceWhitelist"},
		{`namespaceResourceWhitelist: [{group: '', kind: '*'}]`, true, "namespaceResourceWhitelist"},
		{`namespaceResourceBlacklist: [{group: 'rbac.*', kind: Role}]`, true, "namespaceResourceBlacklist"},
	} {
		if got := projectWith(test.spec).ListAgainst(role, "team-a", test.isNamespaced); got != test.want {
			t.Errorf("{%s}: got %q, want %q", test.spec, got, test.want)
		}
	}
}
