// Package lsptest plays an editor, for tests and benchmarks.
package lsptest

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/slipway-lint/slipway/internal/lsp"
)

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

// Editor talks to a server about the files in a folder, which it names from there.
type Editor struct {
	protocol.Server
	t        testing.TB
	folder   string
	texts    map[string]string
	versions map[string]int32
	inbox    *inbox
}

// inbox holds the last word on each file.
type inbox struct {
	protocol.UnimplementedClient
	mutex     sync.Mutex
	published map[uri.URI]*protocol.PublishDiagnosticsParams
	news      chan struct{}
}

func (i *inbox) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.published[params.URI] = params
	select {
	case i.news <- struct{}{}:
	default:
	}
	return nil
}

// Connect initializes the server at the other end of two streams.
func Connect(t testing.TB, folder string, from io.Reader, to io.WriteCloser) *Editor {
	t.Helper()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{from, to}), jsonrpc2.WithCodec(lsp.Codec{}))
	e := &Editor{
		Server: protocol.ServerDispatcher(conn), t: t, folder: folder, texts: map[string]string{}, versions: map[string]int32{},
		inbox: &inbox{published: map[uri.URI]*protocol.PublishDiagnosticsParams{}, news: make(chan struct{}, 1)},
	}
	conn.Go(context.Background(), protocol.ClientHandler(e.inbox, jsonrpc2.MethodNotFoundHandler))
	params := &protocol.InitializeParams{}
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(folder)}})
	_, err := e.Initialize(t.Context(), params)
	e.must(err)
	e.must(e.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *Editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

// File identifies a file to the server.
func (e *Editor) File(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

// Name is the reverse of File.
func (e *Editor) Name(file uri.URI) string {
	name, err := filepath.Rel(e.folder, file.FsPath())
	e.must(err)
	return filepath.ToSlash(name)
}

// Text returns a file's, as the editor has it or else as the disk does.
func (e *Editor) Text(name string) string {
	e.t.Helper()
	if text, isOpen := e.texts[name]; isOpen {
		return text
	}
	data, err := os.ReadFile(filepath.Join(e.folder, name))
	e.must(err)
	return string(data)
}

// Type gives a file other text, and opens it if need be. It does not wait.
func (e *Editor) Type(name, text string) {
	e.t.Helper()
	_, isOpen := e.texts[name]
	e.texts[name], e.versions[name] = text, e.versions[name]+1
	if !isOpen {
		e.must(e.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: e.File(name).URI, LanguageID: "yaml", Version: e.versions[name], Text: text},
		}))
		return
	}
	e.must(e.DidChange(e.t.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.File(name), Version: e.versions[name]},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// Close drops a file's unsaved text.
func (e *Editor) Close(name string) {
	e.t.Helper()
	delete(e.texts, name)
	e.must(e.DidClose(e.t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.File(name)}))
}

// After returns the place just past the first occurrence of a text in a file, which it opens.
func (e *Editor) After(name, text string) protocol.TextDocumentPositionParams {
	e.t.Helper()
	if _, isOpen := e.texts[name]; !isOpen {
		e.Type(name, e.Text(name))
	}
	before, _, found := strings.Cut(e.texts[name], text)
	if !found {
		e.t.Fatalf("%s lacks %q", name, text)
	}
	lines := strings.Split(before+text, "\n")
	at := protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
	return protocol.TextDocumentPositionParams{TextDocument: e.File(name), Position: at}
}

// Apply carries out an edit.
func (e *Editor) Apply(edit *protocol.WorkspaceEdit) {
	e.t.Helper()
	for file, edits := range edit.Changes {
		text := e.Text(e.Name(file))
		offset := func(at protocol.Position) int {
			lines := strings.SplitAfter(text, "\n")
			return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
		}
		for _, each := range slices.Backward(edits) {
			text = text[:offset(each.Range.Start)] + each.NewText + text[offset(each.Range.End):]
		}
		e.Type(e.Name(file), text)
	}
}

// Await returns the diagnostics of each file, once they are of the present texts and fit.
func (e *Editor) Await(fits func(map[string][]protocol.Diagnostic) bool) map[string][]protocol.Diagnostic {
	e.t.Helper()
	for deadline := time.After(patience); ; {
		e.inbox.mutex.Lock()
		published := maps.Clone(e.inbox.published)
		e.inbox.mutex.Unlock()
		all, isCurrent := map[string][]protocol.Diagnostic{}, true
		for file, params := range published {
			all[e.Name(file)] = params.Diagnostics
		}
		for name := range e.texts {
			params := published[e.File(name).URI]
			isCurrent = isCurrent && params != nil && params.Version == protocol.NewOptional(e.versions[name])
		}
		if isCurrent && fits(all) {
			return all
		}
		select {
		case <-e.inbox.news:
		case <-deadline:
			e.t.Fatalf("the diagnostics stay at %q", List(all))
		}
	}
}

// Want waits for exactly these diagnostics, as List words them.
func (e *Editor) Want(diagnostics ...string) map[string][]protocol.Diagnostic {
	e.t.Helper()
	slices.Sort(diagnostics)
	return e.Await(func(all map[string][]protocol.Diagnostic) bool { return slices.Equal(List(all), diagnostics) })
}

// List words each diagnostic as "SEVERITY RULE FILE:LINE", and sorts them.
func List(all map[string][]protocol.Diagnostic) (list []string) {
	for name, diagnostics := range all {
		for _, d := range diagnostics {
			rule, _ := d.Code.(protocol.String)
			list = append(list, fmt.Sprintf("%s %s %s:%d", []string{"", "error", "warning", "note"}[d.Severity], rule, name, d.Range.Start.Line+1))
		}
	}
	slices.Sort(list)
	return list
}
