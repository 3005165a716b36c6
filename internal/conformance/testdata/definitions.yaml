# The CRDs of the custom resources among the seeds.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fields.farm.example.com}
spec:
  group: farm.example.com
  scope: Namespaced
  names: {kind: Field, plural: fields}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.plots, statusReplicasPath: .status.plots}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, properties: {phase: {type: string, enum: [Growing, Fallow]}, plots: {type: integer}}}
          spec:
            type: object
            required: [crop, owner]
            x-kubernetes-validations: [{rule: "!has(self.wells) || size(self.wells) <= self.plots", message: a well needs a plot}]
            properties:
              crop: {type: string, enum: [wheat, barley], x-kubernetes-validations: [{rule: self == oldSelf, message: the crop is sown}]}
              plots: {type: integer, format: int32, default: 2, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              area: {type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.5}
              sown: {type: string, format: date}
              owner:
                type: object
                anyOf: [{required: [name]}, {required: [contact]}]
                properties: {name: {type: string, minLength: 2, maxLength: 20}, contact: {type: string, format: email, nullable: true}}
              wells:
                type: array
                maxItems: 3
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties: {name: {type: string, pattern: "^[a-z]+$"}, depth: {type: integer, maximum: 100, default: 10}, address: {type: string, format: ipv4}}
              seasons: {type: array, minItems: 1, x-kubernetes-list-type: set, items: {type: string}}
              limits: {type: object, maxProperties: 2, additionalProperties: {x-kubernetes-int-or-string: true}}
              notes: {type: object, x-kubernetes-preserve-unknown-fields: true}
              shed: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
