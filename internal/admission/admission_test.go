package admission

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
)

func webhookWith(t *testing.T, fields string) *Webhook {
	t.Helper()
	configuration := manifesttest.Objects(t, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a},
  webhooks: [{name: a.example.com, rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}], `+fields+`}]}`)
	return ParseWebhooks(configuration[0], nil, &Meter{})[0]
}

func configMapRequest(change func(*Request)) *Request {
	request := &Request{
		Kind: corev1.SchemeGroupVersion.WithKind("ConfigMap"), Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Name: "a", Namespace: "shop",
		NamespaceLabels: map[string]string{"guarded": "yes"}, Labels: map[string]string{"team": "a"},
	}
	change(request)
	return request
}

// One webhook answers them all in turn, since it remembers its answers.
func TestWhichRequestsAWebhookTakes(t *testing.T) {
	webhook := webhookWith(t, `namespaceSelector: {matchLabels: {guarded: "yes"}}, objectSelector: {matchLabels: {team: a}}`)
	var index Index[*Webhook]
	index.Add(webhook.Filter, webhook)
	for _, test := range []struct {
		name   string
		change func(*Request)
		want   Match
	}{
		{"as it asks", func(*Request) {}, Yes},
		{"another name", func(r *Request) { r.Name = "b" }, Yes},
		{"an update", func(r *Request) { r.Update = true }, No},
		{"another resource", func(r *Request) { r.Resource.Resource = "secrets" }, No},
		{"a subresource", func(r *Request) { r.Subresource = "status" }, No},
		{"another label", func(r *Request) { r.Labels["team"] = "b" }, No},
		{"another namespace", func(r *Request) { r.NamespaceLabels = nil }, No},
		{"a variable in the labels", func(r *Request) { r.Unknown.Labels = true }, Maybe},
	} {
		request := configMapRequest(test.change)
		if got := webhook.Takes(t.Context(), request); got != test.want || got != No && len(index.Candidates(request)) != 1 {
			t.Errorf("%s: got %d, want %d, and the index must offer what is taken", test.name, got, test.want)
		}
	}
}

func TestAMatchConditionNarrowsAWebhook(t *testing.T) {
	webhook := webhookWith(t, `matchConditions: [{name: only, expression: 'request.name == "a"'}]`)
	for name, want := range map[string]Match{"a": Yes, "b": No} {
		if got := webhook.Takes(t.Context(), configMapRequest(func(r *Request) { r.Name = name })); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestAWebhookFailsClosedUnlessToldOtherwise(t *testing.T) {
	if !webhookWith(t, "sideEffects: None").FailsClosed || webhookWith(t, "failurePolicy: Ignore").FailsClosed {
		t.Error("the failure policy is misread")
	}
}

func TestPodSecurityLevels(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{HostNetwork: true}}
	levels := ParsePodSecurity(map[string]string{"pod-security.kubernetes.io/enforce": "baseline"}, 34)
	if !strings.Contains(levels.Enforced.Violations(pod), "hostNetwork") || levels.Enforced.Violations(&corev1.Pod{}) != "" {
		t.Error("baseline must refuse hostNetwork, and take a plain pod")
	}
	if ParsePodSecurity(nil, 34).Enforced.Restricts() {
		t.Error("a namespace with no label restricts")
	}
}
