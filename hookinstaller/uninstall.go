package hookinstaller

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Uninstall takes our entries out of the named agent's config. When they were
// the last, the hook, the backups and the folders that we made go too.
func (in *Installer) Uninstall(name string, o Options) (Result, error) {
	t, err := in.target(name)
	if err != nil {
		return t.result(), err
	}
	result := t.result()
	err = in.withBook(o, func(book *receiptBook) (err error) {
		result, err = in.uninstall(book, t, o)
		if second, needed := in.second(t); needed && err == nil {
			var other Result
			other, err = in.uninstall(book, second, o)
			result = result.and(other)
		}
		if err == nil && !slices.Contains(book.Removed, t.Name) {
			book.Removed = append(book.Removed, t.Name)
		}
		for _, r := range book.Installs {
			if r.Agent == t.Name && r.Config != t.config {
				result.Notes = append(result.Notes, fmt.Sprintf("Still installed in %s: set %s to remove that one, or name no agent to remove all.",
					paths.Short(r.Config), t.Home.Env))
			}
		}
		return err
	})
	return result, err
}

// UninstallAll cleans every config that was ever installed in, whatever the
// environment is now. It returns those that held something of ours; one that
// fails does not stop the rest.
func (in *Installer) UninstallAll(o Options) ([]Result, error) {
	var results []Result
	err := in.withBook(o, func(book *receiptBook) error {
		var failures []error
		var done []string
		book.startAfresh()
		for _, t := range in.remembered(book) {
			if slices.Contains(done, t.config) {
				continue // another name of a file that has had its turn
			}
			done = append(done, book.Names(t.config)...)
			if result, err := in.uninstall(book, t, o); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", t.Title, err))
			} else if result.Changed {
				results = append(results, result)
			}
		}
		return errors.Join(failures...)
	})
	return results, err
}

func (in *Installer) withBook(o Options, do func(*receiptBook) error) error {
	// With nothing to undo there is nothing to lock, and the home may be read-only.
	if o.DryRun || !in.everInstalled() {
		book, err := readReceipts(in.dirs)
		if err != nil {
			return err
		}
		return do(book)
	}
	return receiptEdit(in.dirs, func(book *receiptBook) error {
		defer in.dropUnusedHook(book)
		return do(book)
	})
}

func (in *Installer) everInstalled() bool {
	_, noState := os.Stat(in.dirs.State)
	_, noHook := os.Stat(filepath.Dir(in.dirs.Hook()))
	return noState == nil || noHook == nil || in.anyInstalled()
}

func (in *Installer) uninstall(book *receiptBook, t target, o Options) (Result, error) {
	var c change
	// Look now, while the file is there to compare.
	receipt, known := book.Find(t.config)
	names := book.Names(t.config)
	err := retry(func() (err error) {
		c, err = plan(book, t, func(now files.Content) (files.Content, error) {
			// A broken file with nothing of ours in it is no business of ours.
			if !mentionsUs(now.Data) {
				return now, nil
			}
			return withoutUs(book, t, now)
		})
		if err == nil {
			err = c.allowed(o)
		}
		if err != nil || o.DryRun {
			return err
		}
		return c.write()
	})
	switch {
	case err != nil && !known && c.file.Data == nil:
		// It cannot be read, and nothing says that we ever wrote to it.
		c.after = c.file.Content
	case err != nil && known && receipt.Original != "":
		return t.result(), fmt.Errorf("%w; the config was not changed, and its backup is %s", err, paths.Short(book.Backup(receipt)))
	case err != nil:
		return t.result(), fmt.Errorf("%w; the config was not changed", err)
	}
	if known && !o.DryRun {
		sweep(c.file.Folder)
	}
	book.Drop(names...) // a dry run's book is not saved
	if c.needed() && !o.DryRun && !slices.ContainsFunc(book.Installs, func(r installReceipt) bool { return r.Agent == t.Name }) {
		in.retireSessions(t.Name)
	}
	result := in.uninstallResult(c)
	for _, name := range names {
		if name != t.config && result.Changed {
			result.Notes = append(result.Notes, paths.Short(name)+" is the same file, so the hooks are gone from it too.")
		}
	}
	return result, nil
}

// retireSessions drops the agent's records: no hook will end them now, and a
// row that stays green would be a lie.
func (in *Installer) retireSessions(agent string) {
	store := hooks.NewStore(in.dirs)
	entries, _ := os.ReadDir(in.dirs.Sessions())
	for _, entry := range entries {
		id, _ := hooks.IDOf(entry.Name())
		if record, err := store.Read(id); err == nil && record.Agent == agent && !record.Reported() {
			_ = store.Retire(id, record.Updated) // at worst, it leaves with its process
		}
	}
}

func (in *Installer) uninstallResult(c change) Result {
	r, where := c.result(), paths.Short(c.config)
	entries, _ := c.Format.Entries(c.file.Data) // only counted
	switch {
	case !r.Changed:
		r.Summary = "not installed in " + where
	case !c.after.Exists && c.linked():
		r.Summary = "removed " + paths.Short(c.file.Target) + ", and left the link " + where
	case !c.after.Exists:
		r.Summary = "removed " + where
	case len(entries) == 0:
		r.Summary = "removed our hooks from " + where
	default:
		r.Summary = "removed " + describeEntries(c.target, entries) + " from " + where
	}
	if note := c.Parting(entries); r.Changed && note != "" {
		r.Notes = append(r.Notes, note)
	}
	return r
}

func mentionsUs(config []byte) bool { return bytes.Contains(config, []byte("agentlight")) }
