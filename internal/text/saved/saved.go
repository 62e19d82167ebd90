// Package saved reads text as people's editors and shells save it: Notepad adds
// a byte order mark, and Windows PowerShell redirects as UTF-16.
package saved

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NotText is the first line that holds bytes which are not text.
type NotText struct{ Line int }

const notTextCause = "the text is not UTF-8; save it as UTF-8"

func (e NotText) Error() string { return fmt.Sprintf("line %d: %s", e.Line, notTextCause) }

// In words the error as FILE:LINE: CAUSE.
func (e NotText) In(file string) error { return fmt.Errorf("%s:%d: %s", file, e.Line, notTextCause) }

// ErrUTF16 refuses a file that would have to be edited in place.
var ErrUTF16 = errors.New("the file is UTF-16; save it as UTF-8")

// Text returns data as UTF-8 without a byte order mark. Its error is a NotText.
// Even then all of the text is returned, and no bad byte in it has become a character.
func Text(data []byte) ([]byte, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder can fail
	if !bytes.HasSuffix(data, text) {
		// The decoder of UTF-16 writes U+FFFD for a broken pair.
		text = bytes.ReplaceAll(text, []byte("\ufffd"), []byte{0xff})
	}
	return text, Check(text)
}

// Check returns a NotText for bytes that are not UTF-8, and for a zero, as in UTF-16 that has no mark.
func Check(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return NotText{number}
		}
	}
	return nil
}

// CutMark parts a file that is edited in place into its byte order mark, if any, and the rest.
func CutMark(data []byte) (mark, rest []byte, err error) {
	text, _ := Text(data) // a bad byte stays as it is
	mark, inPlace := bytes.CutSuffix(data, text)
	if !inPlace || !utf8.Valid(mark) {
		return nil, nil, ErrUTF16
	}
	return mark[:len(mark):len(mark)], text, nil
}
