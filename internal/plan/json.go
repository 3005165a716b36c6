package plan

import (
	"encoding/json"
	"io"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

const jsonVersion = 1

type jsonPlan struct {
	Version int          `json:"version"`
	Bundles []jsonBundle `json:"bundles"`
}

type jsonBundle struct {
	Name        string         `json:"name"`
	Applier     bundle.Applier `json:"applier"`
	KubeVersion string         `json:"kubeVersion"`
	Incomplete  bool           `json:"incomplete,omitempty"`
	Steps       []jsonStep     `json:"steps"`
	Remarks     []string       `json:"remarks,omitempty"`
}

type jsonStep struct {
	Object  jsonObject        `json:"object"`
	File    string            `json:"file"`
	Line    int               `json:"line"`
	Phase   string            `json:"phase,omitempty"`
	Action  string            `json:"action,omitempty"`
	Outcome rehearsal.Outcome `json:"outcome"`
	Rule    string            `json:"rule,omitempty"`
}

type jsonObject struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func writeJSON(w io.Writer, listings []listing, secrets *secret.Mask) error {
	plan := jsonPlan{Version: jsonVersion, Bundles: []jsonBundle{}}
	for _, run := range listings {
		steps := make([]jsonStep, len(run.rows))
		for i, step := range run.rows {
			at := step.Item.Object.Locate(nil).Key
			steps[i] = jsonStep{
				Object: jsonObject{secrets.Name(step.Item.Object.APIVersion()), secrets.Name(step.Item.Kind), secrets.Name(step.Item.Namespace), secrets.Name(step.Item.Name)},
				File:   at.File, Line: at.Line, Phase: step.Phase.Name, Action: step.action(), Outcome: step.outcome, Rule: step.rule.Name,
			}
		}
		plan.Bundles = append(plan.Bundles, jsonBundle{run.Bundle.Name, run.Bundle.Applier, run.Target.Version.String(), run.Bundle.Incomplete, steps, run.remarks})
	}
	encoded, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, escape.JSON(string(encoded))+"\n")
	return err
}
