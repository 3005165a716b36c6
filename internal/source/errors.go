package source

import (
	"errors"
	"fmt"
	"io/fs"
)

// MaxFileSize is the size of the largest file that is read, in bytes.
const MaxFileSize = 64 << 20

// The causes that an Error may have, beside those of the operating system such as fs.ErrNotExist.
var (
	ErrTooLarge = fmt.Errorf("it is larger than the file size limit of %d MiB", MaxFileSize>>20)
	ErrOutside  = errors.New("it leads outside the repository")
	ErrLinkLoop = errors.New("it is a loop of symbolic links")
	ErrPipe     = errors.New("it is a named pipe (FIFO), not a regular file")
	ErrDevice   = errors.New("it is a device or socket, not a regular file")
	ErrFolder   = errors.New("it is a folder, not a file")
)

// Error says why a file cannot be read, in words that are fit to show.
type Error struct {
	Name  string
	Cause error
}

func (e *Error) Error() string { return "cannot read " + e.Name + ": " + e.Cause.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// NewError words a failure to open, list or read name.
func NewError(name string, cause error) *Error {
	var worded *Error
	if errors.As(cause, &worded) {
		return worded
	}
	// The system's error repeats the call and the path, which may be absolute.
	var system *fs.PathError
	if errors.As(cause, &system) {
		cause = system.Err
	}
	return &Error{Name: name, Cause: cause}
}
