package helmfile

import (
	"slices"
	"strings"
)

// These list the fields that are modelled, or have no bearing on what is applied. Any other makes
// a guess of what it touches.
var (
	stateFields = strings.Fields(`
		apiVersions bases chart commonLabels defaultInherit environments helmBinary helmDefaults helmfiles kubeContext
		missingFileHandler namespace releases repositories templates values lockFilePath
		hooks kubeVersion kustomizeBinary llm missingFileHandlerConfig`)
	environmentFields = strings.Fields(`values secrets kubeContext mergeStrategy missingFileHandler missingFileHandlerConfig`)
	releaseFields     = strings.Fields(`
		apiVersions args chart condition conditionTemplate createNamespace inherit installed installedTemplate kubeContext labels
		missingFileHandler name namespace needs secrets serverSide set setString setTemplate skipCRDs skipSchemaValidation syncArgs
		takeOwnership values valuesPathPrefix valuesTemplate version wait waitTemplate
		atomic cascade cleanupOnFail deleteTimeout deleteWait description devel diffArgs disableAutoDetectedKubeVersionForDiff
		disableValidation disableValidationOnInstall enableDNS force forceConflicts forceGoGetter helmStuckGrace historyMax hooks
		insecureSkipTLSVerify keyring kubeVersion kubedogBurst kubedogQPS missingFileHandlerConfig plainHttp recreatePods
		rollbackOnFailure skipDeps skipKinds skipRefresh suppressDiff suppressOutputLineRegex syncReleaseLabels templateArgs timeout
		trackFailOnError trackFailedLogs trackKinds trackLogs trackMode trackResources trackTimeout unitTests updateStrategy
		verify verifyTemplate waitForJobs waitRetries tillerless tillerNamespace tls postRendererArgs`)
	// idleFlags are those of Helm that change nothing in what it sends.
	idleFlags = strings.Fields(`--atomic --cleanup-on-fail --debug --force --history-max --kube-context --kubeconfig --reset-values --timeout --wait --wait-for-jobs`)
)

// checkFields skips each field that is set, and is not among those that slipway knows.
func checkFields(r *report, of layers, fields []string) {
	for _, key := range of.keys() {
		value := of.last(key)
		if !slices.Contains(fields, key) && len(value.items()) > 0 && value.Data() != false {
			r.skip(value.at(), "slipway does not model the field "+strings.ReplaceAll(key, unknown, "*"))
		}
	}
}

// checkFlags skips the flags that a helmfile passes on to Helm.
func checkFlags(r *report, flags []node) {
	for _, flag := range flags {
		name, _, _ := strings.Cut(strings.ReplaceAll(flag.scalar(), " ", "="), "=")
		if (strings.HasPrefix(name, "-") || isUnknown(name)) && !slices.Contains(idleFlags, name) {
			r.skip(flag.at(), "slipway does not model this flag of Helm")
		}
	}
}
