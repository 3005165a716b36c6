package plan

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/shell"
)

const scriptName = "apply.sh"

// WriteStages writes the input into dir as stages that apply at the first try, with a script that
// applies them, and returns what to tell the user. Input that no order can mend gives a *Refusal.
func WriteStages(ctx context.Context, dir string, rehearsed *rehearsal.Rehearsal) (string, error) {
	run, err := asOneRun(ctx, rehearsed)
	if err != nil {
		return "", err
	}
	stages, err := stagesOf(ctx, run)
	if err != nil {
		return "", err
	}
	files, secret, err := filesOf(stages, run.Bundle.Applier)
	if err != nil {
		return "", err
	}
	if err := atomicfile.WriteFolder(dir, files); err != nil {
		return "", err
	}
	summary := fmt.Sprintf("Wrote %s in %s. To apply them, run: sh %s", counted(len(run.Steps), "object"),
		counted(len(stages), "stage"), shell.Quote(filepath.ToSlash(filepath.Join(dir, scriptName))))
	if len(secret) > 0 {
		summary += fmt.Sprintf("\nThe stages hold Secrets, unencrypted, in %s. Keep them out of version control.", strings.Join(secret, ", "))
	}
	return summary, nil
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// filesOf also returns the names of the files that hold Secrets.
func filesOf(stages []stage, applier bundle.Applier) (files []atomicfile.File, secret []string, err error) {
	command := map[bundle.Applier]string{bundle.Kubectl: "apply", bundle.ServerSide: "apply --server-side", bundle.Create: "create"}[applier]
	script := "#!/bin/sh\n# Applies the stages in turn. TIMEOUT bounds each wait.\nset -eu\ncd \"$(dirname \"$0\")\"\n"
	digits := max(2, len(strconv.Itoa(len(stages))))
	for i, current := range stages {
		written := atomicfile.File{Name: fmt.Sprintf("%0*d-stage.yaml", digits, i+1), Mode: 0o644}
		if written.Text, err = encode(current.steps); err != nil {
			return nil, nil, err
		}
		if slices.ContainsFunc(current.steps, func(step *rehearsal.Step) bool { return step.Item.Is(cluster.KindSecret) }) {
			written.Mode, secret = 0o600, append(secret, written.Name)
		}
		files = append(files, written)
		script += fmt.Sprintf("\nkubectl %s -f %s\n", command, written.Name)
		for _, item := range current.awaited {
			script += waitFor(item) + "\n"
		}
	}
	return append(files, atomicfile.File{Name: scriptName, Text: []byte(script), Mode: 0o755}), secret, nil
}

func encode(steps []*rehearsal.Step) ([]byte, error) {
	documents := make([][]byte, len(steps))
	for i, step := range steps {
		var err error
		if documents[i], err = yaml.Marshal(step.Object.Content); err != nil {
			return nil, fmt.Errorf("writing %s: %w", step.Item.ID, err)
		}
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

func waitFor(item *cluster.Item) string {
	var wait string
	switch {
	case item.Is(cluster.KindDefinition):
		wait = "wait --for=condition=Established"
	case item.Is("StatefulSet", "DaemonSet"):
		wait = "rollout status"
	case item.Is("ReplicaSet", "ReplicationController"):
		wait = fmt.Sprintf("wait '--for=jsonpath={.status.readyReplicas}=%d'", item.Pods.Count)
	case item.Is(cluster.KindPod):
		wait = "wait --for=condition=Ready"
	default:
		wait = "wait --for=condition=Available"
	}
	if item.Namespace != "" {
		wait += " --namespace=" + shell.Quote(item.Namespace)
	}
	return fmt.Sprintf(`kubectl %s --timeout="${TIMEOUT:-5m}" %s`, wait, shell.Quote(strings.ToLower(item.Kind)+"/"+item.Name))
}
