package branches

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

// samples are valid values of the fields that charts hand on whole, by the end of the field's name.
// The first that fits counts. TAG stands for a name that is made up.
var samples = [][2]string{
	{"labels", "{TAG1: a, TAG2: b}"},
	{"annotations", "{TAG1: a, TAG2: b}"},
	{"nodeselector", "{TAG1: a, TAG2: b}"},
	{"selector", "{matchLabels: {TAG: a}}"},
	{"resources", "{limits: {memory: 64Mi}, requests: {cpu: 10m}}"},
	{"tolerations", "[{key: TAG, operator: Exists}]"},
	{"affinity", "{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: TAG, operator: Exists}]}}]}}"},
	{"topologyspreadconstraints", "[{maxSkew: 1, topologyKey: TAG, whenUnsatisfiable: ScheduleAnyway}]"},
	{"securitycontext", "{runAsGroup: 1000, runAsUser: 1000}"},
	{"pullsecrets", "[{name: TAG1}, {name: TAG2}]"},
	{"envfrom", "[{configMapRef: {name: TAG, optional: true}}]"},
	{"env", "[{name: TAG, value: a}]"},
	{"envs", "[{name: TAG, value: a}]"},
	{"envvars", "[{name: TAG, value: a}]"},
	{"mounts", "[{name: TAG, mountPath: /TAG}]"},
	{"volumes", "[{name: TAG, emptyDir: {}}]"},
	{"containers", "[{name: TAG, image: TAG}]"},
	{"sidecars", "[{name: TAG, image: TAG}]"},
	{"hostaliases", "[{ip: 192.0.2.1, hostnames: [TAG]}]"},
	{"dnsconfig", "{options: [{name: ndots, value: '2'}], searches: [TAG]}"},
	{"lifecycle", "{preStop: {exec: {command: [TAG]}}}"},
	{"probe", "{periodSeconds: 10, tcpSocket: {port: 8080}}"},
	{"args", "[--TAG1, --TAG2]"},
	{"command", "[TAG1, TAG2]"},
	{"relabelings", "[{action: labeldrop, regex: TAG}]"},
	{"relabelconfigs", "[{action: labeldrop, regex: TAG}]"},
	{"accessmodes", "[ReadWriteOnce]"},
	{"externalips", "[192.0.2.1, 192.0.2.2]"},
	{"sourceranges", "[192.0.2.0/24, 198.51.100.0/24]"},
	{"ipfamilies", "[IPv4]"},
	{"hostnames", "[TAG1.example.com, TAG2.example.com]"},
}

// sampleFor goes by the field that a value lands in, and then by its own name. It returns nil for any other.
func sampleFor(key *flow.Key, tag string) (sample any) {
	for _, name := range []string{key.Field, key.Name} {
		for _, known := range samples {
			if hasSuffix(name, known[0]) && yaml.Unmarshal([]byte(strings.ReplaceAll(known[1], "TAG", tag)), &sample) == nil {
				return sample
			}
		}
	}
	return nil
}
