package apiserver

import "testing"

func TestOlderServersAreNotHeldToLaterChecks(t *testing.T) {
	counted, tooMany := definition("{type: object, properties: {size: {type: integer, format: int32}}}"), pool("{size: 2147483648}")
	mounted := func(volume string) string {
		return object("v1", "Pod", "spec: {volumes: [{name: model, image: {reference: m}}, {name: scratch}], "+
			"containers: [{name: web, image: web, volumeMounts: [{name: "+volume+"}]}]}")
	}
	const ignored, noPath = "note ignored-field spec.volumes[0].image", "error missing-field spec.containers[0].volumeMounts[0].mountPath"
	checkAll(t, map[string]scenario{
		"a number's format is not enforced":  {object: tooMany, definition: counted, want: []string{"warning refused-after-upgrade spec.size"}},
		"until it is":                        {object: tooMany, definition: counted, version: 37, want: []string{"error invalid-value spec.size"}},
		"a mount goes with its image volume": {object: mounted("model"), want: []string{ignored}},
		"a mount of no volume":               {object: mounted("none, mountPath: /a"), want: []string{"error invalid-value spec.containers[0].volumeMounts[0].name", ignored}},
		"a format lets a list pass": {
			object: pool("{id: [a]}"), definition: definition("{type: object, properties: {id: {type: string, format: uuid}}}"), want: []string{"warning wrong-type spec.id"},
		},
		"other mounts stay":               {object: mounted("scratch"), want: []string{noPath, ignored}},
		"and so does it with the gate on": {object: mounted("model"), version: 35, want: []string{noPath}},
	})
}
