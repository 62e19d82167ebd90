package hookinstaller

import (
	"errors"
	"slices"

	"agentlight/internal/files"
)

// setupReceipt is what `agentlight setup` has made besides hooks, so that a purge can undo it.
type setupReceipt struct {
	// Finished is set once the user has answered every offer.
	Finished bool `json:"finished,omitempty"`
	// Programs holds the fingerprint of each file that was copied from a checkout, by its path.
	Programs map[string]string `json:"programs,omitempty"`
	// Folders did not exist before. They are sorted, so a parent comes before its children.
	Folders []string `json:"created_folders,omitempty"`
}

// editSetup changes the receipt. It also notes which of our own folders, and of those given, are still to be made.
func (in *Installer) editSetup(folders []string, change func(*setupReceipt) error) error {
	if files.Borrowed(in.env.Home, in.env.Getenv("SUDO_UID")) {
		return errors.New("under sudo, new files in your home would not be yours; set up without sudo")
	}
	var absent []string
	for _, folder := range append(folders, in.dirs.Config, in.dirs.State, in.dirs.Data) {
		absent = append(absent, missing(folder)...)
	}
	return receiptEdit(in.dirs, func(book *receiptBook) error {
		if book.Setup == nil {
			book.Setup = new(setupReceipt)
		}
		book.Setup.Folders = slices.Compact(slices.Sorted(slices.Values(append(book.Setup.Folders, absent...))))
		return change(book.Setup)
	})
}

// BeginSetup is called before a step that may make these folders, so that Purge can remove them again.
func (in *Installer) BeginSetup(folders ...string) error {
	return in.editSetup(folders, func(*setupReceipt) error { return nil })
}

// FinishSetup notes that the user has answered every offer.
func (in *Installer) FinishSetup() error {
	return in.editSetup(nil, func(r *setupReceipt) error { r.Finished = true; return nil })
}

// SetupFinished reports whether FinishSetup was called since the last UninstallAll.
func (in *Installer) SetupFinished() bool {
	book, _ := readReceipts(in.dirs) // doctor names a book that cannot be read
	return book.Setup != nil && book.Setup.Finished
}

// startAfresh forgets the user's choices. Whoever uninstalls everything and comes back is offered everything.
func (b *receiptBook) startAfresh() {
	b.Removed = nil
	if b.Setup != nil {
		b.Setup.Finished = false
	}
}

// Unhooked lists the agents that are found and have no hooks. Those whose hooks
// the user took out, by `uninstall AGENT` or by hand, are listed apart.
func (in *Installer) Unhooked() (wanting, removed []Agent) {
	book, _ := readReceipts(in.dirs) // doctor names a book that cannot be read
	for _, agent := range in.Agents() {
		switch _, hadHooks := book.Find(agent.Config); {
		case !agent.Found || agent.Installed:
		case hadHooks || slices.Contains(book.Removed, agent.Name):
			removed = append(removed, agent)
		default:
			wanting = append(wanting, agent)
		}
	}
	return wanting, removed
}
