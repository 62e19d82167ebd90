package hookinstaller

import "slices"

// Step is what the user must still do before an agent runs its installed hooks.
type Step struct {
	Config    string // the file that holds the hooks
	What, Fix string
}

// Owed lists the steps that are not yet done. It reads files and starts no process.
func (in *Installer) Owed() []Step {
	var steps []Step
	for _, t := range in.everKnown() {
		site, err := in.site(t)
		if err != nil || len(site.Entries) == 0 {
			continue
		}
		if step, stale := in.answersStep(t, site.Entries); stale {
			steps = append(steps, step)
		}
		for _, p := range t.Inspect(site).Problems {
			if p.Broken {
				steps = append(steps, Step{t.config, p.What, p.Fix})
			}
		}
	}
	return steps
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
