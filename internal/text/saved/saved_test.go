package saved

import (
	"errors"
	"testing"
)

func TestTextIsReadAsPeopleSaveItAndABadByteNamesItsLine(t *testing.T) {
	for _, c := range []struct {
		data, text string
		err        error
	}{
		{"", "", nil},
		{"a\né\ufffd", "a\né\ufffd", nil},
		{"\ufeffa\né", "a\né", nil},
		{"\xff\xfea\x00\n\x00\xe9\x00", "a\né", nil},
		{"\xfe\xff\x00a\x00\n\x00\xe9", "a\né", nil},
		{"a\n\xe9", "a\n\xe9", NotText{2}},
		{"\ufeffa\n\xe9", "a\n\xe9", NotText{2}},
		{"\xff\xfe\n\x00\x00\xd8a\x00", "\n\xffa", NotText{2}},
		{"a\x00b\x00", "a\x00b\x00", NotText{1}},
	} {
		if text, err := Text([]byte(c.data)); string(text) != c.text || !errors.Is(err, c.err) {
			t.Errorf("%q gives %q, %v", c.data, text, err)
		}
	}
}

func TestOnlyUTF8CanBeEditedInPlace(t *testing.T) {
	if mark, rest, err := CutMark([]byte("\ufeffa\xe9")); string(mark) != "\ufeff" || string(rest) != "a\xe9" || err != nil {
		t.Errorf("got %q, %q, %v", mark, rest, err)
	}
	for _, data := range []string{"\xff\xfe", "\xff\xfea\x00", "\xfe\xff\x00a"} {
		if _, _, err := CutMark([]byte(data)); !errors.Is(err, ErrUTF16) {
			t.Errorf("%q gives %v", data, err)
		}
	}
}
