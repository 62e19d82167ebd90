package hookinstaller

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Install copies the hook to its stable path and registers it with the named
// agent, found or not. After an error the config is as it was.
func (in *Installer) Install(ctx context.Context, name string, o Options) (Result, error) {
	t, err := in.target(name)
	if err != nil {
		return t.result(), err
	}
	result, err := in.install(ctx, t, o)
	if second, needed := in.second(t); needed && err == nil {
		var other Result
		other, err = in.install(ctx, second, o)
		result = result.and(other)
	}
	if !o.DryRun {
		if failure := in.renewBackups(); failure != nil && err == nil {
			result.Notes = append(result.Notes, "A backup could not be renewed: "+failure.Error()+".")
		}
	}
	return result, err
}

func (in *Installer) install(ctx context.Context, t target, o Options) (Result, error) {
	// sudo may keep HOME, as it does on macOS. A config or folder made now would be closed to the agent.
	if files.Borrowed(in.env.Home, in.env.Getenv("SUDO_UID")) {
		return t.result(), errors.New("under sudo, new files in your home would not be yours; install without sudo")
	}
	want, version := in.want(ctx, t)
	want.StatusLine = o.StatusLine
	// A first plan finds a broken config before anything at all is created.
	book, _ := readReceipts(in.dirs) // receiptEdit reports a book that cannot be read
	c, err := planInstall(book, t, want)
	if err == nil {
		err = c.allowed(o)
	}
	if err == nil && !o.DryRun {
		err = receiptEdit(in.dirs, func(book *receiptBook) error {
			defer in.dropUnusedHook(book)
			if err := in.placeHook(book); err != nil {
				return err
			}
			book.Removed = slices.DeleteFunc(book.Removed, func(name string) bool { return name == t.Name })
			return retry(func() (err error) {
				c, err = planInstall(book, t, want)
				if err != nil {
					return err
				}
				return applyInstall(book, c)
			})
		})
	}
	if err != nil {
		return t.result(), fmt.Errorf("%w; the config was not changed", err)
	}
	return in.installResult(c, want, version), nil
}

// want starts the agent only if its version makes a difference.
func (in *Installer) want(ctx context.Context, t target) (want hookconfig.Want, version string) {
	if slices.ContainsFunc(t.Events, func(s hooks.Subscription) bool { return s.Since != "" }) {
		version = t.Version(ctx, in.env)
	}
	want = hookconfig.Want{Env: in.env, Config: t.config, Hook: in.dirs.Hook(), Version: version, Answers: in.answersOn()}
	want.Events, want.IfPresent = hookconfig.Known(t.Agent, version)
	return want, version
}

func planInstall(book *receiptBook, t target, want hookconfig.Want) (change, error) {
	return plan(book, t, func(now files.Content) (files.Content, error) {
		data, err := t.Format.Add(now.Data, t.Fit(want, now.Data))
		return files.Content{Data: data, Exists: true}, err
	})
}

func applyInstall(book *receiptBook, c change) error {
	previous, known := book.Find(c.config)
	if known && !c.needed() {
		previous.Config = c.config // this may be another name of the file
		book.Put(previous)
		return nil
	}
	original, err := withoutUs(book, c.target, c.file.Content)
	if err != nil {
		return c.fault(err)
	}
	book.WillCreate(c.file.Folder)
	receipt, err := book.Record(c.Name, c.config, original, c.after.Data)
	if err != nil {
		err = fault(filepath.Dir(book.Backup(receipt)), err)
	} else {
		err = c.write()
	}
	if err != nil && known {
		book.Put(previous)
	} else if err != nil {
		book.Drop(c.config)
	}
	return err
}

func (in *Installer) installResult(c change, want hookconfig.Want, version string) Result {
	r, where := c.result(), paths.Short(c.config)
	before, _ := c.Format.Entries(c.file.Data) // both were parsed for the plan
	after, _ := c.Format.Entries(c.after.Data)
	switch {
	case !r.Changed:
		r.Summary = "already installed in " + where
	case len(before) == 0:
		r.Summary = "added " + describeEntries(c.target, after) + " to " + where
	default:
		r.Summary = "updated " + where + ", which now has " + describeEntries(c.target, after)
	}
	newer := slices.DeleteFunc(slices.Clone(c.Events), func(s hooks.Subscription) bool { return s.Since == "" })
	if left := eventsMissing(newer, after); len(left) > 0 && version != "" {
		r.Notes = append(r.Notes, fmt.Sprintf("Version %s is too old for %s; install again after upgrading it.", version, strings.Join(left, ", ")))
	} else if left := eventsMissing(want.IfPresent, after); len(left) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Its version is unknown, so these were left out: %s. Install again once `%s --version` works.",
			strings.Join(left, ", "), c.Programs[0]))
	}
	health := c.Inspect(hookconfig.Site{Env: in.env, Config: c.config, Data: c.after.Data, Entries: after})
	for _, p := range health.Problems {
		r.Notes = append(r.Notes, p.What+": "+p.Fix+".")
	}
	if r.Changed && c.Install.Next != "" && !health.SwitchedOff {
		r.Notes, r.Next = append(r.Notes, c.Install.Next), c.Install.Next
	}
	return r
}

func describeEntries(t target, entries []hookconfig.Entry) string {
	if t.IsPlugin() {
		return "the plugin"
	}
	if slices.ContainsFunc(entries, func(e hookconfig.Entry) bool { return e.Event == hookconfig.StatusLineEvent }) {
		return hookCount(len(entries)-1) + " and the status line"
	}
	return hookCount(len(entries))
}

func eventsMissing(events []hooks.Subscription, entries []hookconfig.Entry) []string {
	var names []string
	for _, s := range events {
		if !slices.ContainsFunc(entries, func(e hookconfig.Entry) bool { return e.Event == s.Event || e.Event == hookconfig.PluginEvent }) {
			names = append(names, s.Event)
		}
	}
	return names
}
