package screenrules

import "strings"

// members returns a named class, for use between brackets. Java keeps most of
// them to ASCII unless Unicode is asked for.
func members(name string, unicode bool) (string, bool) {
	pick := func(ascii, all string) (string, bool) {
		if unicode {
			return all, true
		}
		return ascii, true
	}
	switch name {
	case "d", "digit":
		return pick(`0-9`, `\p{Nd}`)
	case "s", "space", "whitespace":
		return pick(`\t-\r\u0020`, `\s`)
	case "w":
		return pick(`a-zA-Z0-9_`, `\w`)
	case "h":
		return `\t\u0020\u00A0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000`, true
	case "v":
		return `\n-\r\u0085\u2028\u2029`, true
	case "lower", "lowercase":
		return pick(`a-z`, `\p{Ll}`)
	case "upper", "uppercase":
		return pick(`A-Z`, `\p{Lu}`)
	case "alpha", "alphabetic", "letter":
		return pick(`a-zA-Z`, `\p{L}`)
	case "alnum", "letterordigit":
		return pick(`a-zA-Z0-9`, `\p{L}\p{Nd}`)
	case "punct", "punctuation":
		return pick(`!-/:-@\u005B-\u0060{-~`, `\p{P}`)
	case "graph":
		return pick(`!-~`, `\p{L}\p{M}\p{N}\p{P}\p{S}`)
	case "print":
		return pick(`\u0020-~`, `\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`)
	case "blank":
		return pick(`\t\u0020`, `\t\p{Zs}`)
	case "cntrl", "control":
		return pick(`\u0000-\u001F\u007F`, `\p{Cc}`)
	case "xdigit", "hexdigit":
		return `0-9a-fA-F`, true
	case "ascii":
		return `\u0000-\u007F`, true
	}
	return "", false
}

// blocks are the Unicode blocks that terminal programs draw with. Go has no
// table of them all.
const blocks = `basiclatin=\u0000-\u007F latin1supplement=\u0080-\u00FF greek=\u0370-\u03FF cyrillic=\u0400-\u04FF
	generalpunctuation=\u2000-\u206F arrows=\u2190-\u21FF mathematicaloperators=\u2200-\u22FF
	miscellaneoustechnical=\u2300-\u23FF boxdrawing=\u2500-\u257F blockelements=\u2580-\u259F
	geometricshapes=\u25A0-\u25FF miscellaneoussymbols=\u2600-\u26FF dingbats=\u2700-\u27BF
	braillepatterns=\u2800-\u28FF miscellaneoussymbolsandarrows=\u2B00-\u2BFF hiragana=\u3040-\u309F
	katakana=\u30A0-\u30FF cjkunifiedideographs=\u4E00-\u9FFF privateusearea=\uE000-\uF8FF
	miscellaneoussymbolsandpictographs=🌀-🗿 emoticons=😀-🙏`

func (t *translator) block(name string) string {
	for entry := range strings.FieldsSeq(blocks) {
		if known, span, _ := strings.Cut(entry, "="); known == loose(name) {
			return span
		}
	}
	t.fail(`the block %q is not known; write its range, as in [\u2500-\u257F]`, name)
	return ""
}
