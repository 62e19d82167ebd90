package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/spf13/viper"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/text/saved"
)

const (
	formatVersion = 1
	maxSize       = 256 << 10
)

// Load reads the settings at path. It always returns usable settings: whatever
// is wrong comes back as a problem, and the default stands in for it. After a
// Slip, all guards are closed as well. A file that does not answer is a Slip.
func Load(path string) (Settings, []error) {
	type loaded struct {
		settings Settings
		problems []error
	}
	l, err := stall.Do(path, func() (l loaded, _ error) {
		l.settings, l.problems = loadBlocking(path)
		return l, nil
	})
	if err != nil {
		return guarded(Defaults()), []error{Slip{err}}
	}
	return l.settings, l.problems
}

func loadBlocking(path string) (Settings, []error) {
	data, err := readFile(path)
	if target, notLink := os.Readlink(path); err == nil && data == nil && notLink == nil {
		err = fmt.Errorf("%s links to %s, which is missing", paths.Short(path), target)
	}
	if err != nil {
		return guarded(Defaults()), []error{Slip{err}}
	}
	return decode(paths.Short(path), data)
}

// readFile returns the file as UTF-8. Bytes that are not text stay, for parse to judge.
func readFile(path string) ([]byte, error) {
	f, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, 3*maxSize)) // room for UTF-16
	data, _ = saved.Text(data)
	if err == nil && len(data) > maxSize {
		err = fmt.Errorf("%s is larger than %d KiB", paths.Short(path), maxSize>>10)
	}
	return data, err
}

func parse(name string, data []byte) (*viper.Viper, error) {
	data = withPlainComments(data)
	if bad, ok := errors.AsType[saved.NotText](saved.Check(data)); ok {
		return nil, syntaxError{bad.Line, bad.In(name)}
	}
	v := newViper()
	err := v.ReadConfig(bytes.NewReader(data))
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, syntaxError{line, fmt.Errorf("%s:%d:%d: %s", name, line, column, strings.TrimPrefix(syntax.Error(), "toml: "))}
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}

// withPlainComments masks the comments, so that an old editor's Latin-1 in one does not cost the settings.
func withPlainComments(data []byte) []byte {
	plain := masked(data)
	var unmask func(*unstable.Node)
	unmask = func(node *unstable.Node) {
		if node.Kind == unstable.String || node.Kind == unstable.Key {
			from, to := node.Raw.Offset, node.Raw.Offset+node.Raw.Length
			copy(plain[from:to], data[from:to])
		}
		for it := node.Children(); it.Next(); {
			unmask(it.Node())
		}
	}
	var p unstable.Parser
	for p.Reset(masked(data)); p.NextExpression(); {
		unmask(p.Expression())
	}
	return plain
}

type syntaxError struct {
	line int
	error
}

// parseAround leaves out lines that cannot be parsed, so that the pop-in and
// notifications stay off where another line says so. It reports the first.
func parseAround(name string, data []byte) (*viper.Viper, []error) {
	var problems []error
	lines := bytes.Split(data, []byte("\n"))
	for range 20 {
		v, err := parse(name, bytes.Join(lines, []byte("\n")))
		if err == nil {
			return v, problems
		} else if problems == nil {
			problems = []error{Slip{err}}
		}
		syntax, ok := errors.AsType[syntaxError](err)
		if !ok || syntax.line < 1 || syntax.line > len(lines) {
			break
		}
		lines[syntax.line-1] = nil
	}
	return nil, problems
}

func decode(name string, data []byte) (Settings, []error) {
	v, problems := parseAround(name, data)
	if v == nil {
		return guarded(Defaults()), problems
	}
	lines, respelled := keyLines(data)
	if respelled != "" && problems == nil {
		problems = []error{Slip{fmt.Errorf("%s:%d: %s is written twice, with different capitals", name, lines[respelled], respelled)}}
	}
	s, bad := settingsIn(v, func(key string) string {
		if line := lines[key]; line > 0 {
			return name + ":" + strconv.Itoa(line)
		}
		return name
	})
	problems = append(problems, bad...)
	if SlipIn(problems) != nil {
		s = guarded(s)
	}
	return s, problems
}

// settingsIn checks each value that v holds. The default stands in for a bad one.
func settingsIn(v *viper.Viper, place func(key string) string) (s Settings, problems []error) {
	unknown := slices.DeleteFunc(v.AllKeys(), func(key string) bool { return key == "version" })
	for _, k := range Keys() {
		unknown = slices.DeleteFunc(unknown, func(key string) bool { return key == k.Name })
		// viper has no value for a key whose table is written as a plain value.
		value := typed(cmp.Or(v.Get(k.Name), any(k.Default)))
		if err := k.set(&s, value); err != nil {
			_ = k.set(&s, k.Default) // every default is valid
			err = fmt.Errorf("%s: %s cannot be %s: %w", place(k.Name), k.Name, k.quote(value), err)
			if _, guard := guards[k.Name]; guard || k.Name == quietProjects {
				problems = append(problems, Slip{err})
			} else {
				problems = append(problems, fmt.Errorf("%w; using %q", err, k.Default))
			}
		}
	}
	for _, key := range []string{"light.waiting", "light.working"} {
		if err := s.Light.hueOwner(key); err != nil {
			d := Defaults().Light
			s.Light.Waiting, s.Light.Working, s.Light.Stopped = d.Waiting, d.Working, d.Stopped
			problems = append(problems, fmt.Errorf("%s: %s: %w; using the default hues", place(key), key, err))
		}
	}
	// A newer release's keys are no mistake of the user's.
	if v.GetInt("version") <= formatVersion {
		slices.Sort(unknown)
		for _, key := range unknown {
			problems = append(problems, fmt.Errorf("%s: there is no setting %q; it is ignored", place(key), key))
		}
	}
	return s, problems
}
