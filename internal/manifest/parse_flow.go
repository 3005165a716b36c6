package manifest

func (p *parser) flowValue() {
	switch p.peek() {
	case '[':
		p.flowCollection(sequenceNode, ']')
	case '{':
		p.flowCollection(mappingNode, '}')
	case '*':
		p.alias()
	default:
		p.tree.add(p.scalar(true))
	}
}

func (p *parser) flowCollection(kind nodeKind, closer byte) {
	collection, entries := p.enter(kind, p.pos, p.pos+1), 0
	p.pos++
	for p.skip(); p.peek() != closer && !p.atEnd(); p.skipToEntry() {
		if kind == mappingNode {
			p.flowKey()
		}
		p.flowValue()
		entries++
		if p.skip(); p.peek() != ',' {
			break
		}
		p.pos++
	}
	if p.peek() != closer {
		p.decline()
	}
	p.pos++
	p.leave(collection, entries)
}

func (p *parser) flowKey() {
	line := p.lineStart
	key := p.scalar(true)
	if p.skipSpaces(); p.peek() != ':' || p.lineStart != line || p.pos-int(key.start) > longestKey {
		p.decline()
	}
	p.pos++
	p.tree.add(key)
	p.skip()
}
