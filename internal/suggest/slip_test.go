package suggest

import "testing"

func TestIsSlip(t *testing.T) {
	slips := [][2]string{
		{"intervall", "interval"}, {"intreval", "interval"}, {"inteval", "interval"}, {"intervel", "interval"}, {"Helmrelease", "HelmRelease"},
		{"target_namespace", "targetNamespace"}, {"matchLabel", "matchLabels"}, {"nmae", "name"}, {"cert-manger.io", "cert-manager.io"},
	}
	names := [][2]string{
		{"interval", "interval"}, {"minReplicas", "maxReplicas"}, {"ipv6Address", "ipv4Address"}, {"httpsProxy", "httpProxy"}, {"node", "mode"},
		{"mtlsMode", "tlsMode"}, {"VLAgent", "VMAgent"}, {"oauth2", "oauth"}, {"ids", "id"}, {"", "name"}, {"naİme", "name"},
	}
	for want, pairs := range map[bool][][2]string{true: slips, false: names} {
		for _, pair := range pairs {
			if IsSlip(pair[0], pair[1]) != want {
				t.Errorf("IsSlip(%q, %q) is not %t", pair[0], pair[1], want)
			}
		}
	}
}
