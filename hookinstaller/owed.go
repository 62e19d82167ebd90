package hookinstaller

import (
	"bytes"
	"slices"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hooks"
)

// Step is what the user must still do before an agent runs its installed hooks.
type Step struct {
	Config    string // the file that holds the hooks
	What, Fix string
}

// Owed lists the steps that are not yet done. It reads files and starts no process.
func (in *Installer) Owed() []Step {
	var steps []Step
	book, _ := readReceipts(in.dirs) // doctor names a book that cannot be read
	for _, t := range in.everKnown() {
		site, err := in.site(t)
		if err != nil || len(site.Entries) == 0 {
			continue
		}
		if step, stale := in.answersStep(t, site.Entries); stale {
			steps = append(steps, step)
		}
		if in.outdated(book, t, site) {
			install := in.installStep(t)
			steps = append(steps, Step{t.config, outdatedWords(t) + ": " + install, install})
		}
		for _, p := range t.Inspect(site).Problems {
			if p.Broken {
				steps = append(steps, Step{t.config, p.What, p.Fix})
			}
		}
	}
	return steps
}

// outdated reports whether this release would write an installed entry in another way.
func (in *Installer) outdated(book *receiptBook, t target, site hookconfig.Site) bool {
	want := hookconfig.Want{Env: in.env, Config: t.config, Hook: in.dirs.Hook()}
	want.Answers, _ = t.Answers(site.Entries)
	want.Events = slices.DeleteFunc(slices.Clone(t.Events), func(s hooks.Subscription) bool {
		return !slices.ContainsFunc(site.Entries, func(e hookconfig.Entry) bool { return e.Event == s.Event })
	})
	current, err := t.Format.Add(site.Data, t.Fit(want, site.Data))
	if err != nil {
		return false
	}
	if t.IsPlugin() { // one that the user has edited is as old as what we last wrote there
		receipt, _ := book.Find(t.config)
		return !bytes.Equal(current, site.Data) && digestOf(current) != receipt.Written
	}
	wanted, _ := t.Format.Entries(current) // Add parsed it
	return slices.ContainsFunc(site.Entries, func(have hookconfig.Entry) bool {
		return slices.ContainsFunc(wanted, func(w hookconfig.Entry) bool {
			return w.Event == have.Event && w.Hook == have.Hook && w.Command != have.Command
		})
	})
}

func outdatedWords(t target) string {
	if t.IsPlugin() {
		return "the plugin of " + t.Title + " is from another release"
	}
	return "the hooks of " + t.Title + " are from another release"
}

func (in *Installer) installStep(t target) string {
	step := "run `agentlight install " + t.Name + "`"
	if t.config != t.Config(in.env) {
		step += " with " + t.Home.Env + " set for that folder"
	}
	return step
}

// AnyInstalled reports whether some config has our hooks, also one that only a shell's variables point at.
func (in *Installer) AnyInstalled() bool {
	return slices.ContainsFunc(in.everKnown(), func(t target) bool { return in.describe(t).Installed })
}

func (in *Installer) everKnown() []target {
	book, err := readReceipts(in.dirs)
	if err != nil { // doctor names that
		return in.selected()
	}
	return in.remembered(book)
}
