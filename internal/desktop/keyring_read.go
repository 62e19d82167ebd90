package desktop

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// maxSize is what Windows can store, the least of the three systems.
const maxSize = 2560

// ReadSecret takes a token from in. On a terminal it prints prompt to out and hides
// what is typed. Its errors never quote the token.
func ReadSecret(in io.Reader, out io.Writer, prompt string) (string, error) {
	var data []byte
	var err error
	if f, ok := in.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		_, _ = fmt.Fprint(out, prompt)
		data, err = term.ReadPassword(int(f.Fd()))
		_, _ = fmt.Fprintln(out)
	} else {
		data, err = io.ReadAll(io.LimitReader(in, 2*maxSize))
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the token: %w", err)
	case token == "":
		return "", errors.New("the token is empty; type it at the prompt, or pipe it in")
	case len(token) > maxSize || len(data) == 2*maxSize:
		return "", fmt.Errorf("the token is longer than %d bytes", maxSize)
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New("a token is one word of ASCII; this one has a space, a line break or another character")
	}
	return token, nil
}
