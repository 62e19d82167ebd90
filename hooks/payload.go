package hooks

import (
	"strings"
	"unicode/utf16"

	"agentlight/internal/status"
)

const (
	maxFields = 256  // of one JSON object; later ones are not read
	maxID     = 256  // bytes of an id or a tool's name
	maxPath   = 4096 // bytes of a path
)

// payload is the fields of one object, found in one pass over what may be megabytes.
type payload []field

type field struct {
	name  string
	value jsonValue
}

func parsePayload(data string) payload {
	return fields(jsonValue(strings.TrimLeft(asUTF8(data), " \t\r\n")))
}

func fields(object jsonValue) payload {
	p := make(payload, 0, 16)
	for name, value := range object.Fields() {
		p = append(p, field{name, value})
		if len(p) == maxFields {
			break
		}
	}
	return p
}

// asUTF8 undoes what PowerShell does to a pipe: byte order marks, or UTF-16.
func asUTF8(data string) string {
	if wide, ok := strings.CutPrefix(data, "\xff\xfe"); ok {
		units := make([]uint16, len(wide)/2)
		for i := range units {
			units[i] = uint16(wide[2*i]) | uint16(wide[2*i+1])<<8
		}
		data = string(utf16.Decode(units))
	}
	return strings.TrimLeft(data, "\ufeff")
}

// get returns the first of the named fields that is there.
func (p payload) get(names ...string) jsonValue {
	for _, name := range names {
		for _, f := range p {
			if f.name == name && f.value.Exists() {
				return f.value
			}
		}
	}
	return ""
}

// text returns a string field, to be looked at and not kept.
func (p payload) text(names ...string) string { return p.get(names...).Text() }

// id returns a string field that may be kept. A very long one becomes its hash.
func (p payload) id(names ...string) string { return asID(p.text(names...)) }

func asID(id string) string {
	if len(id) > maxID {
		return status.Hash(id)
	}
	return strings.ToValidUTF8(id, "?")
}

func asPath(path string) string {
	if len(path) > maxPath {
		return ""
	}
	return path
}

// fingerprint sums up a tool's input whatever the order of its keys. Of a long
// value, the start and the length are enough to tell calls apart.
func fingerprint(input jsonValue) uint64 {
	if len(input) > maxPayload/16 { // it may be cut off, at another byte in each event
		return mix(0, string(input[:4096]))
	}
	if !input.IsObject() {
		return mix(0, string(input))
	}
	sum := uint64(1)
	for name, value := range input.Fields() {
		sum += mix(mix(0, name), string(value))
	}
	return sum
}

// mix is FNV-1a, continued from sum.
func mix(sum uint64, s string) uint64 {
	sum ^= 14695981039346656037 + uint64(len(s))
	for i := range min(len(s), 4096) {
		sum = (sum ^ uint64(s[i])) * 1099511628211
	}
	return sum
}

// Failure tells a usage limit from any other failure by the words of an error.
func Failure(message string) status.State {
	message = strings.ToLower(message[:min(len(message), 4096)])
	for _, words := range []string{"quota", "rate limit", "rate_limit", "usage limit", "usage_limit", "resource_exhausted", "out of credits"} {
		if strings.Contains(message, words) {
			return status.Limited
		}
	}
	return status.Error
}
