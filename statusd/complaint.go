package statusd

import (
	"errors"
	"slices"

	"agentlight/assets"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/statusd/internal/focus"
)

// maxTold is how many minor lacks are remembered as told.
const maxTold = 64

// Complaint returns what a notification should say of a failed jump, in the user's
// language where it can. It is nil for a minor lack that has been told before.
func Complaint(s *Store, err error) error {
	lack, known := errors.AsType[desktop.Lack](err)
	if !known {
		return err
	}
	told, key := false, status.Hash(lack.Error())
	if lack.Minor {
		// A file that cannot be used only makes the hint come again.
		_ = jumpFile(s).Update(func(last *focus.Cursor) error {
			told = slices.Contains(last.Told, key)
			if !told {
				last.Version, last.Told = 1, append(last.Told[max(len(last.Told)+1-maxTold, 0):], key)
			}
			return nil
		})
	}
	if told {
		return nil
	}
	return desktop.CureFirst(lack, i18n.System(assets.Words))
}
