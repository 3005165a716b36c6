//go:build ignore

// Package v1beta1 describes the commonest kinds of the Grafana operator, for the generator to parse.
// A model wrote it from the fields of the operator's v5.24.0 CRDs; it has no bounds and few patterns.
//
// +groupName=grafana.integreatly.org
package v1beta1

import (
	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type object struct {
	meta.TypeMeta `json:",inline"`
	Metadata      meta.ObjectMeta `json:"metadata"`
}

// +kubebuilder:object:root=true
type GrafanaDashboard struct {
	object `json:",inline"`
	Spec   dashboard `json:"spec,omitempty"`
}

// +kubebuilder:object:root=true
type GrafanaDatasource struct {
	object `json:",inline"`
	Spec   datasource `json:"spec,omitempty"`
}

// +kubebuilder:object:root=true
type GrafanaFolder struct {
	object `json:",inline"`
	Spec   folder `json:"spec,omitempty"`
}

type common struct {
	Instances      meta.LabelSelector `json:"instanceSelector"`
	CrossNamespace bool               `json:"allowCrossNamespaceImport,omitempty"`
	// +kubebuilder:validation:Pattern=`^([0-9.]+[nuµm]?[smh])+$`
	Resync  string `json:"resyncPeriod,omitempty"`
	Suspend bool   `json:"suspend,omitempty"`
	UID     string `json:"uid,omitempty"`
}

type keyRef struct {
	ConfigMap core.ConfigMapKeySelector `json:"configMapKeyRef,omitempty"`
	Secret    core.SecretKeySelector    `json:"secretKeyRef,omitempty"`
}

type plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type dashboard struct {
	common    `json:",inline"`
	ConfigMap core.ConfigMapKeySelector `json:"configMapRef,omitempty"`
	Cache     string                    `json:"contentCacheDuration,omitempty"`
	EnvFrom   []keyRef                  `json:"envFrom,omitempty"`
	Folder    string                    `json:"folder,omitempty"`
	FolderRef string                    `json:"folderRef,omitempty"`
	FolderUID string                    `json:"folderUID,omitempty"`
	Gzip      []byte                    `json:"gzipJson,omitempty"`
	JSON      string                    `json:"json,omitempty"`
	Jsonnet   string                    `json:"jsonnet,omitempty"`
	Plugins   []plugin                  `json:"plugins,omitempty"`
	URL       string                    `json:"url,omitempty"`

	Datasources []struct {
		Datasource string `json:"datasourceName"`
		Input      string `json:"inputName"`
	} `json:"datasources,omitempty"`
	Envs []struct {
		Name  string `json:"name"`
		Value string `json:"value,omitempty"`
		From  keyRef `json:"valueFrom,omitempty"`
	} `json:"envs,omitempty"`
	Published struct {
		ID       int `json:"id"`
		Revision int `json:"revision,omitempty"`
	} `json:"grafanaCom,omitempty"`
	Library struct {
		File    string   `json:"fileName"`
		Project []byte   `json:"gzipJsonnetProject"`
		Paths   []string `json:"jPath,omitempty"`
	} `json:"jsonnetLib,omitempty"`
	OCI struct {
		Reference string                    `json:"reference"`
		Path      string                    `json:"path"`
		Plain     bool                      `json:"insecurePlainHTTP,omitempty"`
		Secret    core.LocalObjectReference `json:"pullSecretRef,omitempty"`
	} `json:"oci,omitempty"`
	Sharing struct {
		Token       string `json:"accessToken,omitempty"`
		Annotations bool   `json:"annotationsEnabled,omitempty"`
		Enabled     bool   `json:"enabled,omitempty"`
		Time        bool   `json:"timeSelectionEnabled,omitempty"`
	} `json:"publicSharing,omitempty"`
	Authorization struct {
		Basic struct {
			User     core.SecretKeySelector `json:"username,omitempty"`
			Password core.SecretKeySelector `json:"password,omitempty"`
		} `json:"basicAuth,omitempty"`
	} `json:"urlAuthorization,omitempty"`
	Variables []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"variables,omitempty"`
}

type datasource struct {
	common  `json:",inline"`
	Plugins []plugin `json:"plugins,omitempty"`

	Settings struct {
		Access    string `json:"access,omitempty"`
		Basic     bool   `json:"basicAuth,omitempty"`
		BasicUser string `json:"basicAuthUser,omitempty"`
		Database  string `json:"database,omitempty"`
		Editable  bool   `json:"editable,omitempty"`
		IsDefault bool   `json:"isDefault,omitempty"`
		Data      any    `json:"jsonData,omitempty"`
		Name      string `json:"name,omitempty"`
		Org       int    `json:"orgId,omitempty"`
		Secure    any    `json:"secureJsonData,omitempty"`
		Type      string `json:"type,omitempty"`
		UID       string `json:"uid,omitempty"`
		URL       string `json:"url,omitempty"`
		User      string `json:"user,omitempty"`
	} `json:"datasource"`
	Values []struct {
		Target string `json:"targetPath"`
		From   keyRef `json:"valueFrom"`
	} `json:"valuesFrom,omitempty"`
}

type folder struct {
	common      `json:",inline"`
	ParentRef   string `json:"parentFolderRef,omitempty"`
	ParentUID   string `json:"parentFolderUID,omitempty"`
	Permissions string `json:"permissions,omitempty"`
	Title       string `json:"title,omitempty"`
}
