package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/text/saved"
)

// Set checks one value and writes it to the settings file. Comments, order and
// every other line stay as they are, which viper's own writer would not allow.
func Set(dirs paths.Dirs, name, value string) error {
	key, err := Lookup(name)
	if err != nil {
		return err
	}
	if saved.Check([]byte(value)) != nil {
		return fmt.Errorf("%s cannot be that: the value is not UTF-8", name)
	}
	return edit(dirs, func(short string, data []byte) ([]byte, error) {
		settings, _ := decode(short, data)
		err := key.set(&settings, strings.TrimSpace(value))
		if err == nil {
			err = settings.Light.hueOwner(name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s cannot be %s: %w", name, key.quote(value), err)
		}
		if len(data) == 0 {
			data = fmt.Appendf(nil, "version = %d\n", formatVersion)
		}
		want := key.get(&settings)
		data = assign(data, name, literal(want))
		if v, err := parse(short, data); err != nil || typed(v.Get(name)) != typed(want) {
			return nil, fmt.Errorf("%s: cannot place %s in this file's layout; edit it by hand", short, name)
		}
		return data, nil
	})
}

// edit replaces the settings file with what change makes of it. change gets the file's
// name for messages, and is not called for a file that is broken or read-only.
func edit(dirs paths.Dirs, change func(short string, data []byte) ([]byte, error)) error {
	release, err := files.Lock(dirs.Lock("config.toml"), 5*time.Second)
	if err != nil {
		return err
	}
	defer release()
	path, short := dirs.Settings(), paths.Short(dirs.Settings())
	file, err := stall.Do(path, func() (files.UserFile, error) { return files.ReadUserFile(path) })
	if errors.Is(err, stall.ErrStalled) {
		return err
	} else if err == nil {
		err = file.Writable()
	}
	if err != nil {
		return fmt.Errorf("%s: %w; nothing was changed", paths.Short(cmp.Or(file.Target, path)), err)
	}
	data, err := readFile(path)
	if err == nil {
		_, err = parse(short, data)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was changed", err)
	}
	changed, err := change(short, slices.Clone(data))
	if err != nil || bytes.Equal(changed, data) {
		return err
	}
	if len(changed) > maxSize {
		return fmt.Errorf("%s would be larger than %d KiB, which is the most that is read; nothing was changed", short, maxSize>>10)
	}
	if err := file.Replace(files.Content{Data: changed, Exists: true}); err != nil {
		return fmt.Errorf("cannot write %s: %w; nothing was changed", paths.Short(file.Target), err)
	}
	return nil
}

// literal writes a setting's value as TOML.
func literal(value any) string {
	if list, ok := value.(Globs); ok {
		return list.String()
	}
	line, _ := toml.Marshal(map[string]any{"v": value}) // cannot fail for these types
	written := strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
	if inner := strings.Trim(written, "'"); inner != written && !strings.ContainsAny(inner, `"\`) {
		return `"` + inner + `"`
	}
	return written
}

// assign replaces the key's value where it stands, or else adds a line below its
// listed default or to its table, or else adds the table.
func assign(data []byte, name, value string) []byte {
	data, newline := endLastLine(data)
	table, leaf := "", name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		table, leaf = name[:dot], name[dot+1:]
	}
	at, added := len(data), newline+"["+table+"]"+newline+leaf
	if table == "" {
		at, added = 0, leaf
	}
	var p unstable.Parser
	p.Reset(masked(data))
	for current := ""; p.NextExpression(); {
		node := p.Expression()
		path, end := keyOf(node)
		lineEnd := end + bytes.IndexByte(data[end:], '\n') + 1
		if node.Kind != unstable.KeyValue {
			current = path + "."
			if path == table {
				at, added = lineEnd, leaf
			}
			continue
		}
		if old, ok := findValue(&p, node, current, name); ok {
			return slices.Concat(data[:old.Offset], []byte(value), data[old.Offset+old.Length:])
		}
		// A neighbour in the same table, which may be written with a dotted key.
		if rest, ok := strings.CutPrefix(name, current); ok && strings.TrimSuffix(name, leaf) == tableOf(current+path) {
			at, added = lineEnd, rest
		}
	}
	if spot := findSpot(data, name); spot.listed {
		at, added = spot.offset, spot.spelling
	}
	return slices.Concat(data[:at], []byte(added+" = "+value+newline), data[at:])
}

// endLastLine also returns the line end that the file uses.
func endLastLine(data []byte) (_ []byte, newline string) {
	newline = "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, newline...)
	}
	return data, newline
}

func tableOf(path string) string { return path[:strings.LastIndexByte(path, '.')+1] }

// keyOf returns a node's dotted key in lower case, and the offset of its end.
func keyOf(node *unstable.Node) (path string, end int) {
	var parts []string
	for it := node.Key(); it.Next(); {
		part := it.Node()
		parts, end = append(parts, strings.ToLower(string(part.Data))), int(part.Raw.Offset+part.Raw.Length)
	}
	return strings.Join(parts, "."), end
}

// findValue looks for the named value in a key-value pair, through inline tables.
func findValue(p *unstable.Parser, pair *unstable.Node, prefix, name string) (unstable.Range, bool) {
	path, keyEnd := keyOf(pair)
	switch value := pair.Value(); {
	case value.Kind == unstable.InlineTable:
		for it := value.Children(); it.Next(); {
			if found, ok := findValue(p, it.Node(), prefix+path+".", name); ok {
				return found, true
			}
		}
	case prefix+path != name:
	case value.Kind == unstable.Array:
		return arrayAfter(p.Data(), keyEnd)
	case value.Kind == unstable.String:
		return value.Raw, true
	default:
		return p.Range(value.Data), true
	}
	return unstable.Range{}, false
}

// arrayAfter finds the array that follows a key, whose extent the parser does
// not tell. It ends at the first bracket with which it parses.
func arrayAfter(data []byte, keyEnd int) (unstable.Range, bool) {
	start := keyEnd + bytes.IndexByte(data[keyEnd:], '[')
	for end := start; end < len(data); end++ {
		if data[end] == ']' && toml.Unmarshal(append([]byte("v = "), data[start:end+1]...), new(map[string]any)) == nil {
			return unstable.Range{Offset: uint32(start), Length: uint32(end + 1 - start)}, true
		}
	}
	return unstable.Range{}, false
}

// masked hides all that is not ASCII, at the same offsets, so that a comment in
// another encoding does not stop the parser.
func masked(data []byte) []byte {
	data = slices.Clone(data)
	for i, b := range data {
		if b >= utf8.RuneSelf {
			data[i] = '?'
		}
	}
	return data
}
