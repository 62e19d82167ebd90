package screenrules

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// escape translates what follows a backslash outside a class.
func (t *translator) escape() string {
	if t.take("Q") {
		return t.quoted()
	}
	if len(t.in) > 0 && strings.ContainsRune("bBAGZzRXk123456789", t.in[0]) {
		return `\` + string(t.next())
	}
	if named, ok := t.namedClass(); ok {
		return named.String()
	}
	return literal(t.character())
}

func (t *translator) quoted() string {
	text, _ := t.until(`\E`)
	var out strings.Builder
	for _, r := range text {
		out.WriteString(literal(r))
	}
	return out.String()
}

// character reads an escape that stands for one character.
func (t *translator) character() rune {
	r := t.next()
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case r == 'c':
		return t.next() ^ 64
	case r == '0':
		return t.octal()
	case r == 'x' && t.take("{"):
		digits, closed := t.until("}")
		if !closed {
			t.fail(`a \x{ is not closed`)
		}
		return t.hex(digits)
	case r == 'x':
		return t.hex(string([]rune{t.next(), t.next()}))
	case r == 'u':
		unit := func() rune { return t.hex(string([]rune{t.next(), t.next(), t.next(), t.next()})) }
		// Java spells a character beyond U+FFFF as two escapes.
		r = unit()
		if utf16.IsSurrogate(r) && t.take(`\u`) {
			return utf16.DecodeRune(r, unit())
		}
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(`unknown escape \%c`, r)
	}
	return r
}

func (t *translator) hex(digits string) rune {
	code, err := strconv.ParseUint(digits, 16, 21)
	if err != nil || code > unicode.MaxRune {
		t.fail("%q is not a character's code", digits)
		return 0
	}
	return rune(code)
}

func (t *translator) octal() rune {
	code, digits := rune(0), 0
	for ; digits < 3 && code < 0o40 && len(t.in) > 0 && t.in[0] >= '0' && t.in[0] <= '7'; digits++ {
		code = code*8 + t.next() - '0'
	}
	if digits == 0 {
		t.fail(`\0 needs octal digits`)
	}
	return code
}

// namedClass reads \d, \p{Alpha} and their like. A capital letter negates.
func (t *translator) namedClass() (set, bool) {
	if len(t.in) == 0 || !strings.ContainsRune("dswhvpDSWHVP", t.in[0]) {
		return set{}, false
	}
	letter := t.next()
	name := string(unicode.ToLower(letter))
	var named set
	if name == "p" {
		named.members = t.property()
	} else {
		named.members, _ = members(name, t.unicode)
	}
	if unicode.IsUpper(letter) {
		return named.negate(), true
	}
	return named, true
}

func (t *translator) property() string {
	if !t.take("{") {
		return `\p{` + string(t.next()) + `}`
	}
	name, closed := t.until("}")
	if !closed {
		t.fail(`a \p{ is not closed`)
	}
	key, value, keyed := strings.Cut(name, "=")
	if keyed {
		name = value
	}
	if block, ok := strings.CutPrefix(name, "In"); ok && !keyed {
		return t.block(block)
	} else if key == "blk" || key == "block" {
		return t.block(name)
	}
	name, is := strings.CutPrefix(name, "Is")
	name, java := strings.CutPrefix(name, "java")
	if known, ok := members(loose(name), t.unicode || is || java); ok && len(name) > 2 {
		return known
	}
	for script := range unicode.Scripts {
		if loose(script) == loose(name) {
			name = script
		}
	}
	return `\p{` + name + `}`
}

func loose(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(name))
}
