package apiserver

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

type update struct{ object runtime.Object }

func (t *trial) planUpdate(map[string]any) *update { return nil }

func (t *trial) validateUpdate(map[string]any, field.ErrorList) bool { return false }
