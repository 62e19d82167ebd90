package hookinstaller

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// attempts is how often an edit is planned afresh when someone else changes the file.
const attempts = 3

// change is a planned edit of one config. A dry run stops here.
type change struct {
	target
	file  files.UserFile
	after files.Content
}

func (c change) needed() bool { return !c.file.Equal(c.after) }

func (c change) result() Result {
	r := c.target.result()
	r.Changed = c.needed()
	label := func(content files.Content) string {
		if !content.Exists {
			return "/dev/null"
		}
		return c.config
	}
	r.Diff = udiff.Unified(label(c.file.Content), label(c.after), string(c.file.Data), string(c.after.Data))
	return r
}

// plan reads the config and works out what edit makes of it.
func plan(t target, edit func(files.Content) (files.Content, error)) (change, error) {
	c := change{target: t}
	var err error
	c.file, err = files.ReadUserFile(t.config)
	if err == nil {
		c.after, err = edit(c.file.Content)
	}
	if err == nil && c.needed() {
		err = c.file.Writable()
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
	sweep(filepath.Dir(c.file.Target))
	if err := c.file.Replace(c.after); err != nil {
		return c.fault(err)
	}
	return nil
}

func (c change) fault(err error) error {
	err = fault(c.config, err)
	if c.file.Target != "" && c.file.Target != c.config {
		return fmt.Errorf("%w (it is a link to %s)", err, paths.Short(c.file.Target))
	}
	return err
}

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
