package hookinstaller

import (
	"errors"
	"fmt"
	"syscall"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/aside"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// attempts is how often an edit is planned afresh when someone else changes the file.
const attempts = 3

// change is a planned edit of one config. A dry run stops here.
type change struct {
	target
	file  hookconfig.File
	after files.Content
	// copies hold the user's edits that would be lost. linesLeft is set if some stay in the file instead.
	copies    []aside.Copy
	linesLeft bool
}

func (c change) needed() bool { return !c.file.Equal(c.after) }

func (c change) result() Result {
	r := c.target.result()
	r.Changed = c.needed()
	r.Diff = c.diff()
	r.Notes = c.rescueNotes()
	if r.Changed && c.file.Writable() != nil {
		r.Notes = append(r.Notes, "The file is read-only. Carry these lines over to where it comes from, then run the command without --dry-run.")
	}
	return r
}

// allowed refuses to change a file that is read-only. A dry run shows the change all the same.
func (c change) allowed(o Options) error {
	if err := c.file.Writable(); err != nil && c.needed() && !o.DryRun {
		return c.fault(err)
	}
	return nil
}

// plan reads the config and works out what edit makes of it.
func plan(book *receiptBook, t target, edit func(files.Content) (files.Content, error)) (change, error) {
	c := change{target: t}
	var err error
	c.file, err = t.read()
	if err == nil {
		c.after, err = edit(c.file.Content)
	}
	if err == nil && len(c.after.Data) > files.MaxUserFile {
		err = files.ErrTooLarge
	}
	if err == nil {
		err = c.rescue(book)
	}
	if err != nil {
		return c, c.fault(err)
	}
	return c, nil
}

func (c change) write() error {
	if !c.needed() {
		return nil
	}
	for _, kept := range c.copies {
		if err := kept.Write(); err != nil {
			return err
		}
	}
	sweep(c.file.Folder)
	if err := c.file.Replace(c.after); err != nil {
		return c.fault(err)
	}
	return nil
}

func (c change) fault(err error) error {
	byHand := errors.Is(err, files.ErrReadOnly) || errors.Is(err, files.ErrMounted) || errors.Is(err, syscall.EROFS)
	err = fault(c.config, err)
	if c.linked() {
		err = fmt.Errorf("%w (it is a link to %s)", err, paths.Short(c.file.Target))
	}
	if byHand {
		err = fmt.Errorf("%w; --dry-run prints the lines to change by hand", err)
	}
	return err
}

func (c change) linked() bool { return c.file.Target != "" && c.file.Target != c.config }

// retry plans and writes again while other programs get in between.
func retry(do func() error) error {
	err := do()
	for try := 1; try < attempts && errors.Is(err, files.ErrChanged); try++ {
		err = do()
	}
	return err
}

// withoutUs returns a config with our entries taken out: its backup if nobody
// has touched it since we did, or else the file less our entries.
func withoutUs(book *receiptBook, t target, now files.Content) (files.Content, error) {
	var original *files.Content
	receipt, known := book.Find(t.config)
	if known {
		original = book.Original(receipt)
	}
	if original != nil && now.Exists && receipt.Written == digestOf(now.Data) {
		return *original, nil
	}
	return t.Format.Strip(now, original)
}

func hookCount(n int) string {
	if n == 1 {
		return "1 hook"
	}
	return fmt.Sprintf("%d hooks", n)
}
