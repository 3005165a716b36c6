package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/slipway-lint/slipway/internal/source"
)

// blobs reads files out of git through one process, which starts with the first and ends with ctx.
type blobs struct {
	repository Repository
	ctx        context.Context

	mutex    sync.Mutex
	requests io.Writer
	answers  *bufio.Reader
}

var errNotInClone = errors.New("this clone lacks the version that git has for it")

func (b *blobs) read(id string) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.answers == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	data, err := b.ask(id)
	if err != nil && !errors.Is(err, source.ErrTooLarge) && !errors.Is(err, errNotInClone) {
		// git may have given up on an object that it was not allowed to fetch.
		b.answers, err = nil, errNotInClone
	}
	return data, err
}

func (b *blobs) ask(id string) ([]byte, error) {
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return nil, err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, errNotInClone
	}
	// A line break follows the bytes.
	if size > source.MaxFileSize {
		_, err := b.answers.Discard(size + 1)
		return nil, cmp.Or(err, source.ErrTooLarge)
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(b.answers, data)
	return data[:size], err
}

func (b *blobs) start() error {
	command := b.repository.command(b.ctx, "cat-file", "--batch")
	requests, err := command.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	// How it ends is of no interest: every answer is checked as it is read.
	go func() { _ = command.Wait() }()
	b.requests, b.answers = requests, bufio.NewReader(answers)
	return nil
}
