//go:build conformance && linux

package gitops

import (
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
)

// cluster reads from watches, since a round looks at hundreds of objects each second.
type cluster struct {
	*controlplane.Cluster
	t       *testing.T
	client  dynamic.Interface
	watches dynamicinformer.DynamicSharedInformerFactory
}

func startCluster(t *testing.T) *cluster {
	plane := controlplane.Start(t, controlplane.Options{Controllers: true})
	config, err := clientcmd.BuildConfigFromFlags("", plane.Kubeconfig())
	must(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	must(t, err)
	return &cluster{plane, t, client, dynamicinformer.NewDynamicSharedInformerFactory(client, 0)}
}

func resourceOf(apiVersion, kind string) schema.GroupVersionResource {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return resource
}

// list returns the objects of a kind, as values of type T.
func list[T any](c *cluster, apiVersion, kind string) []T {
	watch := c.watches.ForResource(resourceOf(apiVersion, kind)).Informer()
	c.watches.Start(c.t.Context().Done())
	if !watch.HasSynced() {
		c.watches.WaitForCacheSync(c.t.Context().Done())
	}
	held := watch.GetStore().List()
	items := make([]T, len(held))
	for i, item := range held {
		must(c.t, runtime.DefaultUnstructuredConverter.FromUnstructured(item.(*unstructured.Unstructured).Object, &items[i]))
	}
	return items
}

// create is as strict as kubectl.
func (c *cluster) create(o object) error {
	item := &unstructured.Unstructured{Object: o}
	_, err := c.client.Resource(resourceOf(item.GetAPIVersion(), item.GetKind())).Namespace(item.GetNamespace()).
		Create(c.t.Context(), item, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	return err
}

// header is the part of an object that names it.
type header struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
}

func (h header) String() string { return h.Kind + " " + h.Metadata.Name }

func (c *cluster) patch(h header, change object, subresources ...string) error {
	data, err := json.Marshal(change)
	must(c.t, err)
	_, err = c.client.Resource(resourceOf(h.APIVersion, h.Kind)).Namespace(h.Metadata.Namespace).
		Patch(c.t.Context(), h.Metadata.Name, types.MergePatchType, data, metav1.PatchOptions{}, subresources...)
	return err
}

func (c *cluster) kubectl(args ...string) {
	if _, complaints, err := c.Kubectl(nil, args...); err != nil {
		c.t.Fatalf("kubectl %v: %v\n%s", args, err, complaints)
	}
}
