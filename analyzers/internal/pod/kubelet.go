package pod

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/node/util/sysctl"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func (w workload) checkContainers() {
	for _, container := range w.Pods.Containers() {
		w.checkImage(container.Get("image"))
		w.checkUser(container)
		w.checkPortNames(container)
		w.checkSubPaths(container)
		w.checkMemory(container)
	}
	for _, volume := range w.Pods.Spec().Get("volumes").Items() {
		w.checkImage(volume.Get("image", "reference"))
	}
}

// securitySetting returns a field of the container's security context, or else of the pod's.
func (w workload) securitySetting(container manifest.Value, name string) manifest.Value {
	if own := container.Get("securityContext", name); own.Exists() || w.Object.IsUnknown(own.Path()) {
		return own
	}
	return w.Pods.Spec().Get("securityContext", name)
}

func (w workload) checkUser(container manifest.Value) {
	user, nonRoot := w.securitySetting(container, "runAsUser"), w.securitySetting(container, "runAsNonRoot")
	if id, isSet := user.Int(); !isSet || id != 0 || !nonRoot.Bool() || !w.Knows(user) || !w.Knows(nonRoot) ||
		w.Pods.Spec().Get("nodeSelector").Key(osLabel).Text() == "windows" {
		return
	}
	field, other, otherSays := user, nonRoot, "runAsNonRoot is set here"
	if w.Object.Locate(nonRoot.Path()).Layer > w.Object.Locate(user.Path()).Layer {
		field, other, otherSays = nonRoot, user, "user 0 is set here"
	}
	w.stuck(field, finding.Finding{
		Message: fmt.Sprintf("container %q of %s runs as user 0 under runAsNonRoot, so it waits with CreateContainerConfigError", container.Get("name").Text(), w.ID),
		Remedy:  "Give it another user, or set runAsNonRoot: false in its own securityContext.",
		Related: []finding.Related{phrase.Related(w.Item, other, otherSays)},
	})
}

// handlers are what the kubelet calls at a port of the container, and what follows when it finds none.
var handlers = []struct {
	field       []string
	effect      finding.Effect
	consequence string
}{
	{[]string{"startupProbe"}, finding.NeverRuns, "the container never counts as started"},
	{[]string{"readinessProbe"}, finding.NeverRuns, "the pod is never ready"},
	{[]string{"livenessProbe"}, finding.DoesNothing, "the probe never runs"},
	{[]string{"lifecycle", "postStart"}, finding.NeverRuns, "the container is killed at each start"},
	{[]string{"lifecycle", "preStop"}, finding.DoesNothing, "the hook never runs"},
}

func (w workload) checkPortNames(container manifest.Value) {
	var names []string
	for _, port := range container.Get("ports").Items() {
		if !w.Knows(port.Get("name")) {
			return
		}
		names = append(names, port.Get("name").Text())
	}
	for _, handler := range handlers {
		for _, action := range []string{"httpGet", "tcpSocket"} {
			port := container.Get(handler.field...).Get(action, "port")
			name := port.Text()
			if name == "" || slices.Contains(names, name) || !w.Knows(port) || len(validation.IsValidPortName(name)) > 0 ||
				w.Object.IsUnknown(container.Get("ports").Path()) {
				continue
			}
			w.stuck(port, finding.Finding{
				Rule: ruleid.PortMismatch, Effect: handler.effect,
				Message: fmt.Sprintf("the %s of container %q in %s names the port %q, which that container does not have, so %s",
					strings.Join(handler.field, "."), container.Get("name").Text(), w.ID, name, handler.consequence),
				Remedy: "Give the port's number, or a name from the container's own ports. Those of other containers do not count.",
			})
		}
	}
}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\(([^)]+)\)`) })

func (w workload) checkSubPaths(container manifest.Value) {
	for _, mount := range container.Get("volumeMounts").Items() {
		field := mount.Get("subPathExpr")
		if field.Text() == "" || container.Get("envFrom").Exists() || w.Object.IsPartlyUnknown(container) {
			continue
		}
		for _, use := range variableUse().FindAllStringSubmatch(field.Text(), -1) {
			name := use[1]
			// The kubelet adds variables of these forms for each Service.
			if name == "" || strings.Contains(name, "_SERVICE_") || strings.Contains(name, "_PORT") ||
				slices.ContainsFunc(container.Get("env").Items(), func(variable manifest.Value) bool { return variable.Get("name").Text() == name }) {
				continue
			}
			w.stuck(field, finding.Finding{
				Message: fmt.Sprintf("subPathExpr uses the variable %s, which container %q of %s does not have, so it waits with CreateContainerConfigError",
					name, container.Get("name").Text(), w.ID),
				Remedy: "Add the variable to the env of this container.",
				Doubts: mutationDoubts(w.step.Run),
			})
		}
	}
}

// leastMemory is below what any container runtime needs to start a process.
const leastMemory = 128 << 10

func (w workload) checkMemory(container manifest.Value) {
	field := container.Get("resources", "limits").Key("memory")
	if !field.Exists() || !w.Knows(field) {
		return
	}
	written := fmt.Sprint(field.Data())
	// A quantity with an exponent may take long to expand, and is no slip of this kind.
	if len(written) > 20 || strings.ContainsAny(written, "eE") {
		return
	}
	if limit, err := resource.ParseQuantity(written); err == nil && limit.Sign() > 0 && limit.CmpInt64(leastMemory) < 0 {
		w.stuck(field, finding.Finding{
			Message: fmt.Sprintf("the memory limit %s of container %q in %s is too small for any process to start", written, container.Get("name").Text(), w.ID),
			Remedy:  "Give it a unit such as Mi. A bare number counts bytes, and m means thousandths of a byte.",
		})
	}
}

// checkSysctls reports those that no kubelet can be told to allow.
func (w workload) checkSysctls() {
	for _, entry := range w.Pods.Spec().Get("securityContext", "sysctls").Items() {
		name := entry.Get("name")
		namespace, _, _ := sysctl.GetNamespace(name.Text())
		if name.Text() != "" && w.Knows(name) && namespace == sysctl.UnknownNamespace {
			w.stuck(name, finding.Finding{
				Message: fmt.Sprintf("the sysctl %s holds for the whole node, so the kubelet rejects the pods of %s with SysctlForbidden", name.Text(), w.ID),
				Remedy:  "Set it on the nodes, or from a privileged init container.",
			})
		}
	}
}
