package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// render writes one output.
type render func(io.Writer) error

// output is a format, and the file to write it to.
type output struct{ format, file string }

// parseOutputs also looks at where the files go, so that a slip shows before the analysis, not after.
func parseOutputs(command *cobra.Command, pairs, formats []string) ([]output, error) {
	var outputs []output
	for _, pair := range pairs {
		format, file, _ := strings.Cut(pair, "=")
		if err := checkChoice("output", format, formats); format == "" || file == "" {
			return nil, fmt.Errorf("--output: write %q as FORMAT=FILE, such as sarif=slipway.sarif", pair)
		} else if err != nil {
			return nil, err
		}
		switch file = filepath.Clean(file); {
		case file == "-":
			return nil, errors.New("--output takes a file; --format chooses what goes to standard output")
		case workdir.IsDir(file):
			return nil, fmt.Errorf("--output: %s is a folder", file)
		case !workdir.IsDir(filepath.Dir(file)):
			return nil, fmt.Errorf("--output: the folder of %s does not exist", file)
		case isReplaced(file) && streamOf(command, file) != nil:
			return nil, fmt.Errorf("--output: %s is the file that standard output or standard error goes to", file)
		}
		for _, other := range outputs {
			if other.file == file {
				return nil, fmt.Errorf("--output: %s is named twice", file)
			}
			if sameFile(other.file, file) && (isReplaced(other.file) || isReplaced(file)) {
				return nil, fmt.Errorf("--output: %s and %s are the same file", other.file, file)
			}
		}
		outputs = append(outputs, output{format, file})
	}
	return outputs, nil
}

// printWhole writes to standard output only once all is rendered, so that an interrupt cuts nothing short.
func printWhole(command *cobra.Command, content render) error {
	var text bytes.Buffer
	if err := firstError(content(&text), command.Context().Err()); err != nil {
		return err
	}
	_, err := text.WriteTo(command.OutOrStdout())
	return writeError("to standard output", err)
}

// printLine writes one line to standard output.
func printLine(command *cobra.Command, format string, args ...any) error {
	return printWhole(command, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, format+"\n", args...)
		return err
	})
}

// saveWhole writes a file whole or not at all.
func saveWhole(command *cobra.Command, name string, content render) error {
	var text bytes.Buffer
	if err := content(&text); err != nil {
		return err
	}
	// Opened anew, a redirected stream would have a position of its own, and one text would overwrite the other.
	if stream := streamOf(command, name); stream != nil && !isReplaced(name) {
		_, err := text.WriteTo(stream)
		return writeError(name, err)
	}
	// A device or a pipe may block for as long as its reader likes.
	if !isReplaced(name) {
		return writeError(name, appendTo(name, text.Bytes()))
	}
	return writeError(name, uninterrupted(command.Context(), func() error { return atomicfile.Write(name, text.Bytes()) }))
}

func appendTo(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return firstError(err, file.Close())
}

func writeError(target string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.EPIPE):
		return fmt.Errorf("cannot write %s: its reader closed the pipe", target)
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("cannot write %s: the disk is full (%w)", target, syscall.ENOSPC)
	}
	return fmt.Errorf("cannot write %s: %w", target, atomicfile.Cause(err))
}

// addFormat adds --format, whose first choice is the default.
func addFormat(command *cobra.Command, format *string, choices []string) {
	command.Flags().StringVar(format, "format", choices[0], "the `FORMAT` on standard output: "+strings.Join(choices, ", "))
	offer(command, "format", choices)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
