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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: harvests.farm.example.com}
spec:
  group: farm.example.com
  scope: Namespaced
  names: {kind: Harvest, plural: harvests}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: "!self.metadata.name.contains('.')"}]
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          spec:
            type: object
            x-kubernetes-validations: [{rule: "self.crews.exists(c, c.shift == 'Day')"}]
            properties:
              id: {type: string, format: uuid}
              starts: {type: string, format: date-time, x-kubernetes-validations: [{rule: "self > timestamp('2020-01-01T00:00:00Z')"}]}
              pause: {type: string, format: duration, x-kubernetes-validations: [{rule: "self <= duration('2h')"}]}
              network: {type: string, format: cidr}
              host: {type: string, format: hostname}
              report: {type: string, format: uri, maxLength: 100, x-kubernetes-validations: [{rule: isURL(self)}]}
              seal: {type: string, format: byte}
              tonnes: {type: integer, format: int32}
              moisture: {type: number, format: float, maximum: 1}
              spare: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: "type(self) == int ? self >= 0 : self.endsWith('%')"}]}
              storage: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+[MG]i$"}
              destination:
                type: object
                oneOf: [{required: [silo]}, {required: [mill]}]
                properties: {silo: {type: object, minProperties: 1, properties: {number: {type: integer, format: int64}}}, mill: {type: string}}
              crews:
                type: array
                maxItems: 5
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, shift]
                items: {type: object, required: [name], properties: {name: {type: string}, shift: {type: string, enum: [Day, Night], default: Day}, size: {type: integer, default: 1}}}
              lanes: {type: array, x-kubernetes-list-type: set, items: {type: integer}}
              prices: {type: object, additionalProperties: {type: object, required: [amount], properties: {amount: {type: number}, currency: {type: string, default: EUR, not: {enum: [""]}}}}}
              grid: {type: array, items: {type: array, items: {type: integer, nullable: true}}}
              remark: {type: string, nullable: true}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {mode: {type: string}}}
              notice: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
