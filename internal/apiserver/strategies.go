package apiserver

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kube-aggregator/pkg/registry/apiservice"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/certificates/certificates"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/configmap"
	endpoints "k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/event"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolume"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/replicationcontroller"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/core/secret"
	"k8s.io/kubernetes/pkg/registry/core/service"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csinode"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattachment"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
	"k8s.io/kubernetes/pkg/registry/storagemigration/storagemigration"

	// These put their API groups into the scheme that the strategies use.
	_ "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	_ "k8s.io/kubernetes/pkg/apis/apps/install"
	_ "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	_ "k8s.io/kubernetes/pkg/apis/batch/install"
	_ "k8s.io/kubernetes/pkg/apis/certificates/install"
	_ "k8s.io/kubernetes/pkg/apis/coordination/install"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/discovery/install"
	_ "k8s.io/kubernetes/pkg/apis/events/install"
	_ "k8s.io/kubernetes/pkg/apis/extensions/install"
	_ "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	_ "k8s.io/kubernetes/pkg/apis/networking/install"
	_ "k8s.io/kubernetes/pkg/apis/node/install"
	_ "k8s.io/kubernetes/pkg/apis/policy/install"
	_ "k8s.io/kubernetes/pkg/apis/rbac/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
	_ "k8s.io/kubernetes/pkg/apis/storagemigration/install"
)

// strategyOf returns the server's own create and update logic for a built-in kind. It returns nil
// for the kinds that people do not write, which are held against their schemas only.
func strategyOf(kind string) rest.RESTCreateUpdateStrategy {
	switch kind {
	case "APIService":
		return apiservice.NewStrategy(extensionScheme())
	case "CSIDriver":
		return csidriver.Strategy
	case "CSINode":
		return csinode.Strategy
	case "CSIStorageCapacity":
		return csistoragecapacity.Strategy
	case "CertificateSigningRequest":
		return certificates.Strategy
	case "ClusterRole":
		return clusterrole.Strategy
	case "ClusterRoleBinding":
		return clusterrolebinding.Strategy
	case "ClusterTrustBundle":
		return clustertrustbundle.Strategy
	case "ConfigMap":
		return configmap.Strategy
	case "ControllerRevision":
		return controllerrevision.Strategy
	case "CronJob":
		return cronjob.Strategy
	case "CustomResourceDefinition":
		return customresourcedefinition.NewStrategy(extensionScheme())
	case "DaemonSet":
		return daemonset.Strategy
	case "Deployment":
		return deployment.Strategy
	case "DeviceClass":
		return deviceclass.Strategy
	case "DeviceTaintRule":
		return devicetaintrule.Strategy
	case "EndpointSlice":
		return endpointslice.Strategy
	case "Endpoints":
		return endpoints.Strategy
	case "Event":
		return event.Strategy
	case "FlowSchema":
		return flowschema.Strategy
	case "HorizontalPodAutoscaler":
		return horizontalpodautoscaler.Strategy
	case "IPAddress":
		return ipaddress.Strategy
	case "Ingress":
		return ingress.Strategy
	case "IngressClass":
		return ingressclass.Strategy
	case "Job":
		return job.Strategy
	case "Lease":
		return lease.Strategy
	case "LimitRange":
		return limitrange.Strategy
	case "MutatingAdmissionPolicy":
		return mutatingadmissionpolicy.NewStrategy(nil, nil)
	case "MutatingAdmissionPolicyBinding":
		return mutatingadmissionpolicybinding.NewStrategy(nil, nil, noResources)
	case "MutatingWebhookConfiguration":
		return mutatingwebhookconfiguration.Strategy
	case "Namespace":
		return namespace.Strategy
	case "NetworkPolicy":
		return networkpolicy.Strategy
	case "Node":
		return node.Strategy
	case "PersistentVolume":
		return persistentvolume.Strategy
	case "PersistentVolumeClaim":
		return persistentvolumeclaim.Strategy
	case "Pod":
		return pod.Strategy
	case "PodDisruptionBudget":
		return poddisruptionbudget.Strategy
	case "PodTemplate":
		return podtemplate.Strategy
	case "PriorityClass":
		return priorityclass.Strategy
	case "PriorityLevelConfiguration":
		return prioritylevelconfiguration.Strategy
	case "ReplicaSet":
		return replicaset.Strategy
	case "ReplicationController":
		return replicationcontroller.Strategy
	case "ResourceClaim":
		return resourceclaim.NewStrategy(adminNamespaces{}, nil)
	case "ResourceClaimTemplate":
		return resourceclaimtemplate.NewStrategy(adminNamespaces{})
	case "ResourceQuota":
		return resourcequota.Strategy
	case "Role":
		return role.Strategy
	case "RoleBinding":
		return rolebinding.Strategy
	case "RuntimeClass":
		return runtimeclass.Strategy
	case "Secret":
		return secret.Strategy
	case "Service":
		return service.Strategy
	case "ServiceAccount":
		return serviceAccountStrategy{configmap.Strategy}
	case "ServiceCIDR":
		return servicecidr.Strategy
	case "StatefulSet":
		return statefulset.Strategy
	case "StorageClass":
		return storageclass.Strategy
	case "StorageVersionMigration":
		return storagemigration.Strategy
	case "ValidatingAdmissionPolicy":
		return validatingadmissionpolicy.NewStrategy(nil, nil)
	case "ValidatingAdmissionPolicyBinding":
		return validatingadmissionpolicybinding.NewStrategy(nil, nil, noResources)
	case "ValidatingWebhookConfiguration":
		return validatingwebhookconfiguration.Strategy
	case "VolumeAttachment":
		return volumeattachment.Strategy
	case "VolumeAttributesClass":
		return volumeattributesclass.Strategy
	}
	return nil
}

// noResources is needed to make a binding's strategy, which asks it only on an authorizer's behalf.
var noResources = resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
	return schema.GroupVersionResource{}, errors.ErrUnsupported
})

// adminNamespaces grants a device claim's admin access, which hangs on labels that are not in the input.
type adminNamespaces struct {
	corev1client.NamespaceInterface
}

func (adminNamespaces) Get(context.Context, string, metav1.GetOptions) (*corev1.Namespace, error) {
	labels := map[string]string{resourcev1.DRAAdminNamespaceLabelKey: "true"}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: labels}}, nil
}

// serviceAccountStrategy calls the validation itself, because the server's strategy for this kind
// would link the code that signs tokens.
type serviceAccountStrategy struct{ rest.RESTCreateUpdateStrategy }

func (serviceAccountStrategy) PrepareForCreate(context.Context, runtime.Object) {}

func (serviceAccountStrategy) PrepareForUpdate(_ context.Context, _, _ runtime.Object) {}

func (serviceAccountStrategy) Validate(_ context.Context, object runtime.Object) field.ErrorList {
	return corevalidation.ValidateServiceAccount(object.(*core.ServiceAccount))
}

func (serviceAccountStrategy) ValidateUpdate(_ context.Context, object, old runtime.Object) field.ErrorList {
	return corevalidation.ValidateServiceAccountUpdate(object.(*core.ServiceAccount), old.(*core.ServiceAccount))
}
