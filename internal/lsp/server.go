// Package lsp serves an editor with the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/worker"
)

// ErrNotShutDown is for an editor that ends the server without the request that must come first.
var ErrNotShutDown = errors.New("the editor sent exit before shutdown")

// Options are what the command line gives a server.
type Options struct {
	Version string
	// Configure is told the editor's first folder, or "". The config has PATHs only if they were asked for.
	Configure func(folder string) (session.Config, error)
}

type server struct {
	protocol.UnimplementedServer
	Options
	// life ends with the server.
	life      context.Context
	end       context.CancelCauseFunc
	client    protocol.Client
	workspace atomic.Pointer[workspace]
	isDown    atomic.Bool
}

type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

// Serve answers an editor until it leaves or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	defer worker.KeepIdle()()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream{in, out}), jsonrpc2.WithCodec(Codec{}))
	s := &server{Options: options, client: protocol.ClientDispatcher(conn)}
	s.life, s.end = context.WithCancelCause(ctx)
	handle := protocol.CancelHandler(s.inOrder(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	conn.Go(ctx, func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		// The library recycles a request's context while one derived from it still waits on it, and then panics.
		return handle(context.WithoutCancel(ctx), request)
	})
	select {
	case <-s.life.Done():
	case <-conn.Done():
		s.end(conn.Err())
	}
	if w := s.workspace.Load(); w != nil {
		w.tasks.Wait()
	}
	if err := context.Cause(s.life); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// inOrder takes notifications one by one, where the library's own server would let edits overtake each other.
func (s *server) inOrder(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = crashed(cause)
			}
			// A notification has no answer, and its error would end the connection.
			if !request.IsCall() {
				result, err = nil, nil
			}
		}()
		switch method := request.Method(); {
		case method == protocol.MethodExit:
		case s.isDown.Load():
			return nil, jsonrpc2.ErrInvalidRequest
		case method == protocol.MethodInitialize || method == protocol.MethodShutdown:
		case s.workspace.Load() == nil:
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize must come first")
		case request.IsCall():
			jsonrpc2.Async(ctx)
		}
		return handle(ctx, request)
	}
}

func crashed(cause any) error { return fmt.Errorf("slipway crashed, which is a bug: %v", cause) }

// Codec is the protocol's own, which knows its unions.
type Codec struct{}

// Marshal implements jsonrpc2.Codec.
func (Codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

// Unmarshal implements jsonrpc2.Codec.
func (Codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if s.workspace.Load() != nil {
		return nil, jsonrpc2.ErrInvalidRequest
	}
	folders, first := foldersOf(params), ""
	if len(folders) > 0 {
		first = folders[0]
	}
	config, err := s.Configure(first)
	if err != nil {
		return nil, err
	}
	s.workspace.Store(newWorkspace(config, folders, s.client))
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "slipway", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true)},
			HoverProvider:    protocol.Boolean(true), DefinitionProvider: protocol.Boolean(true), CodeActionProvider: protocol.Boolean(true),
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{"/"}},
		},
	}, nil
}

func foldersOf(params *protocol.InitializeParams) (paths []string) {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Some editors send nothing else.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, folder.URI.FsPath())
		}
	}
	return paths
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.workspace.Load().start(s.life)
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.isDown.Store(true)
	return nil
}

func (s *server) Exit(context.Context) error {
	if !s.isDown.Load() {
		s.end(ErrNotShutDown)
	}
	s.end(nil)
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	s.workspace.Load().edit(opened.URI, &document{uri: opened.URI, version: opened.Version, text: newText(opened.Text)})
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	w, edited := s.workspace.Load(), params.TextDocument
	before := w.document(edited.URI)
	if before == nil {
		return nil
	}
	now := before.text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			now = newText(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			now = now.replaced(change.Range, change.Text)
		}
	}
	w.edit(edited.URI, &document{uri: edited.URI, version: edited.Version, text: now})
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.workspace.Load().edit(params.TextDocument.URI, nil)
	s.workspace.Load().lookAtDisk()
	return nil
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.workspace.Load().lookAtDisk()
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.workspace.Load().lookAtDisk()
	return nil
}
