package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestUninstallShowsTheOrderAndWhatIsKept(t *testing.T) {
	enter(t, webChart+"-- chart/templates/web.yaml --\n"+webDeployment+"-- chart/templates/token.yaml --\n"+
		strings.Replace(tokenData, "{name: token}", "{name: token, annotations: {helm.sh/resource-policy: keep}}", 1))
	got := slipway(t, "plan --uninstall").want(t, statusClean, "2 deleted, 1 kept")
	if strings.Index(got.out, "Deployment") > strings.Index(got.out, "ConfigMap") {
		t.Errorf("not in Helm's order:\n%s", got.out)
	}
	slipway(t, "plan --uninstall --format json").want(t, statusClean, `"action": "orphan"`, `"action": "delete"`)
	slipway(t, "plan --uninstall --format dot").want(t, statusFailed, "--uninstall")
}

func TestUninstallShowsTheWebhookThatOutlivesItsNamespace(t *testing.T) {
	t.Chdir(filepath.Join(projectRoot, "fixtures", "shop"))
	slipway(t, "plan --uninstall --fail-on none").want(t, statusClean, "deletes only Namespace shop leaves ValidatingWebhookConfiguration price-check behind")
}
