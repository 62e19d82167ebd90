package desktop

import (
	"errors"
	"fmt"

	"agentlight/internal/i18n"
)

// Lack is an error that the user can cure. A banner shows only its first words, so
// whoever tells of it puts the cure first.
type Lack struct {
	Cure  string // the key of a phrase in the catalogue; empty if Cause says it all
	Cause error
	// Minor is set if most of the work was done, so that saying it once is enough.
	Minor bool
}

func (l Lack) Error() string { return l.Cause.Error() }
func (l Lack) Unwrap() error { return l.Cause }

// CureFirst starts an error with its cure, if it has one.
func CureFirst(err error, words i18n.Catalogue) error {
	if cure := CureFor(err, words); cure != "" {
		return fmt.Errorf("%s (%w)", cure, err)
	}
	return err
}

// CureFor returns an error's cure as a sentence, or "" if it has none.
func CureFor(err error, words i18n.Catalogue) string {
	if lack, _ := errors.AsType[Lack](err); lack.Cure != "" {
		return words.Say(lack.Cure)
	}
	return ""
}

// The cures.
const (
	CureTab          = "cure.tab"
	CureWindow       = "cure.window"
	CureOneWindow    = "cure.window.one"
	CureKitty        = "cure.kitty"
	CureTray         = "cure.tray"
	CureMenuBar      = "cure.menubar"
	CureOverflow     = "cure.overflow"
	CureAutomation   = "cure.automation"
	CureGNOME        = "cure.gnome"
	CureGNOMELogin   = "cure.gnome.login"
	CureGNOMETabLook = "cure.gnome.tabs"
)

// NotAllowed is the reason why a desktop does not let something be tried. It is no fault.
type NotAllowed string

func (n NotAllowed) Error() string { return string(n) }
