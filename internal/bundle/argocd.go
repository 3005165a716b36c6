package bundle

import "github.com/slipway-lint/slipway/internal/finding"

// Argo is what the repository shows of an Application, beyond the object itself.
type Argo struct {
	// Namespace is that of the Application, and empty if it is unknown.
	Namespace string
	// Doubts are those of any conclusion from what the Application says, or leaves out.
	Doubts finding.Doubts
	// HasGlobalProjects reports whether Argo CD is set up to add the lists of one AppProject to others.
	HasGlobalProjects func() bool
	// HasScopedSecrets reports whether the Secret of some repository or cluster adds that to an AppProject.
	HasScopedSecrets func() bool
}
