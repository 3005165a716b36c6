// Package syncs reads and writes what the real Argo CD, Flux and Helm made of small repositories.
package syncs

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
)

// Repository is the address by which each install names itself.
const Repository = "https://git.example.com/team/fleet.git"

// Install is one repository. Its first revision went to a cluster that held nothing of it.
type Install struct {
	ID string `json:"id"`
	// Slip names the one mistake that the generator made on purpose, or the change of an upgrade. Some do no harm.
	Slip string `json:"slip,omitempty"`
	// Args are more flags and the PATH, for an install that no declaration describes.
	Args      string     `json:"args,omitempty"`
	Revisions []Revision `json:"revisions"`
}

// Revision is a commit, and the controller's answer to it.
type Revision struct {
	Files map[string]string `json:"files"`
	// Works says that it synced, and that every pod could start.
	Works   bool   `json:"works"`
	Message string `json:"message"`
	// Deleted names, as "KIND NAMESPACE/NAME", what an upgrade has taken from the cluster.
	Deleted []string `json:"deleted,omitempty"`
}

// Read returns the installs in a compressed file of JSON lines.
func Read(path string) ([]Install, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var installs []Install
	for records := json.NewDecoder(lines); records.More(); {
		var install Install
		if err := records.Decode(&install); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		installs = append(installs, install)
	}
	return installs, nil
}

// Write saves installs as Read takes them.
func Write(path string, installs []Install) error {
	var data bytes.Buffer
	lines := gzip.NewWriter(&data)
	records := json.NewEncoder(lines)
	for _, install := range installs {
		if err := records.Encode(install); err != nil {
			return err
		}
	}
	if err := lines.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
