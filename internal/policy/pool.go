package policy

// pool keeps goroutines for the next evaluation, since growing a new stack for each costs a third of its time.
// Closing it ends them.
type pool chan func()

func (p pool) start(work func()) {
	select {
	case p <- work:
	default:
		go func() {
			work()
			for next := range p {
				next()
			}
		}()
	}
}
