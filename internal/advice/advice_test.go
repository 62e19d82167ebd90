package advice

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestTheFixComesApartWhateverTheCauseHolds(t *testing.T) {
	full := New("the disk of /mnt/a; b is full", "free some space")
	for _, c := range []struct {
		err                 error
		message, cause, fix string
	}{
		{errors.New("no; never"), "no; never", "no; never", ""},
		{full, "the disk of /mnt/a; b is full; free some space", "the disk of /mnt/a; b is full", "free some space"},
		{fmt.Errorf("inbox (%w)", New("locked", "wait")), "inbox (locked; wait)", "inbox (locked)", "wait"},
		{With(fmt.Errorf("push: %w", New("locked", "unlock it")), "try again"), "push: locked; unlock it; try again", "push: locked", "unlock it; try again"},
	} {
		if cause, fix := Split(c.err); c.err.Error() != c.message || cause != c.cause || fix != c.fix {
			t.Errorf("%q came apart as %q and %q", c.err, cause, fix)
		}
	}
	if !errors.Is(With(fs.ErrNotExist, "make it"), fs.ErrNotExist) {
		t.Error("the fix hides the cause")
	}
}
