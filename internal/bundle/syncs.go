package bundle

import "context"

type syncNode struct{}

func (l *loader) followDeclarations(context.Context, []*unit) []*syncNode { return nil }

func (l *loader) link([]*syncNode) []*Bundle { return nil }
