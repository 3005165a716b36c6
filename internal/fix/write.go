package fix

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// Write replaces the files. As one fix can span several, it writes none if any has changed since
// it was read, and puts back those that it wrote if one cannot be written.
func Write(files []File, here workdir.Dir) error {
	for _, f := range files {
		now, err := os.ReadFile(f.Path)
		if err != nil {
			return fmt.Errorf("nothing was fixed: cannot read %s again: %w", here.Rel(f.Path), atomicfile.Cause(err))
		}
		if !bytes.Equal(now, f.Before) {
			return fmt.Errorf("nothing was fixed: %s changed during the run; run it again", here.Rel(f.Path))
		}
	}
	for i, f := range files {
		if err := atomicfile.Edit(f.Path, f.After); err != nil {
			return errors.Join(fmt.Errorf("nothing was fixed: cannot write %s: %w", here.Rel(f.Path), err), restore(files[:i], here))
		}
	}
	return nil
}

func restore(files []File, here workdir.Dir) error {
	var errs []error
	for _, f := range files {
		if err := atomicfile.Edit(f.Path, f.Before); err != nil {
			errs = append(errs, fmt.Errorf("but %s keeps its edits, as it cannot be put back: %w", here.Rel(f.Path), err))
		}
	}
	return errors.Join(errs...)
}
