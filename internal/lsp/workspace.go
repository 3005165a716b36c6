package lsp

import (
	"context"
	"maps"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	// The disk is asked for changes, since not every editor tells of them. That takes at most a
	// twentieth of a core.
	leastPause  = time.Second
	pausePerUse = 20
)

// document is the text of a file that is open in the editor. It does not change.
type document struct {
	uri     uri.URI
	version int32
	*text
}

// state is all that a check depends on, and in time its outcome.
type state struct {
	disk *source.Snapshot
	// documents are by their absolute paths.
	documents map[string]*document
	// current ends when another state takes this one's place.
	current context.Context
	outdate context.CancelFunc
	// checked is closed once views is set.
	checked chan struct{}
	views   []*view
}

// workspace holds the newest state, and checks it in the background.
type workspace struct {
	checker   *checker
	publisher *publisher
	started   sync.Once
	tasks     sync.WaitGroup
	// changed and saved wake the tasks.
	changed, saved chan struct{}

	mutex sync.Mutex
	// last is the newest state that was checked, or nil.
	now, last *state
}

func newWorkspace(config session.Config, folders []string, client protocol.Client) *workspace {
	disk := source.Disk()
	w := &workspace{
		checker: newChecker(config, folders, disk), publisher: &publisher{client: client, sent: map[uri.URI]protocol.PublishDiagnosticsParams{}},
		changed: make(chan struct{}, 1), saved: make(chan struct{}, 1), now: &state{disk: disk, outdate: func() {}},
	}
	w.change(func(*state) {})
	return w
}

func (w *workspace) start(life context.Context) {
	w.started.Do(func() {
		w.tasks.Go(func() { w.keepChecking(life) })
		w.tasks.Go(func() { w.keepWatching(life) })
	})
}

func wake(task chan<- struct{}) {
	select {
	case task <- struct{}{}:
	default:
	}
}

func (w *workspace) change(edit func(next *state)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	next := &state{disk: w.now.disk, documents: map[string]*document{}, checked: make(chan struct{})}
	maps.Copy(next.documents, w.now.documents)
	next.current, next.outdate = context.WithCancel(context.Background())
	edit(next)
	w.now.outdate()
	w.now = next
	wake(w.changed)
}

// edit sets the text of a file. Nil closes it. Text that is no file's is left alone.
func (w *workspace) edit(file uri.URI, now *document) {
	if !file.IsFile() {
		return
	}
	w.change(func(next *state) {
		if next.documents[file.FsPath()] = now; now == nil {
			delete(next.documents, file.FsPath())
		}
	})
}

func (w *workspace) states() (now, last *state) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.now, w.last
}

func (w *workspace) document(file uri.URI) *document {
	if now, _ := w.states(); file.IsFile() {
		return now.documents[file.FsPath()]
	}
	return nil
}

func (w *workspace) lookAtDisk() { wake(w.saved) }

// within returns a context that also ends once the state is out of date.
func (s *state) within(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.current, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

func (w *workspace) keepChecking(life context.Context) {
	for {
		select {
		case <-life.Done():
			return
		case <-w.changed:
		}
		if now, last := w.states(); now != last {
			w.check(life, now, last)
		}
	}
}

func (w *workspace) check(life context.Context, now, last *state) {
	ctx, done := now.within(life)
	defer done()
	if wantsGlance(now, last) {
		if views := w.checker.check(ctx, now, (*session.Session).Glance); ctx.Err() == nil {
			w.publisher.publishErrors(life, now, views)
		}
	}
	views := w.checker.check(ctx, now, (*session.Session).Check)
	if ctx.Err() != nil {
		return
	}
	now.views = views
	w.mutex.Lock()
	w.last = now
	w.mutex.Unlock()
	close(now.checked)
	w.publisher.publish(life, now)
}

func (w *workspace) keepWatching(life context.Context) {
	for pause := leastPause; ; {
		select {
		case <-life.Done():
			return
		case <-w.saved:
		case <-time.After(pause):
		}
		// A file that changes all the time must not keep a long check from ending.
		now, err := w.checked(life)
		if err != nil {
			return
		}
		start := time.Now()
		if now.disk.IsOutdated() {
			w.change(func(next *state) { next.disk = now.disk.Afresh() })
		}
		pause = max(leastPause, pausePerUse*time.Since(start))
	}
}

// checked waits until the newest state has been checked.
func (w *workspace) checked(ctx context.Context) (*state, error) {
	for {
		now, _ := w.states()
		select {
		case <-now.checked:
			return now, nil
		case <-now.current.Done():
		case <-ctx.Done():
			return nil, protocol.ErrRequestCancelled
		}
	}
}

// ask returns the view that answers for an open document, once its text has been checked. The view may be nil.
func (w *workspace) ask(ctx context.Context, file uri.URI) (*view, *document, error) {
	asked := w.document(file)
	if asked == nil {
		return nil, nil, nil
	}
	now, err := w.checked(ctx)
	if err != nil {
		return nil, nil, err
	}
	if now.documents[file.FsPath()] != asked {
		return nil, nil, protocol.ErrContentModified
	}
	return now.viewOf(file.FsPath()), asked, nil
}
