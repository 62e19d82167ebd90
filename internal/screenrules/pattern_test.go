package screenrules

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestJavaSyntaxMeansWhatItDoesInJava(t *testing.T) {
	for _, c := range []struct{ pattern, finds, misses string }{
		{`^\h+x`, "\u00a0\tx", "\nx"},
		{`^\s$`, " ", "\u00a0"},
		{`^\w\d$`, "a1", "é1"},
		{`(?U)^\w+$`, "été", "é é"},
		{`^(?U:\w)\w$`, "éa", "éé"},
		{`^[\S]+$`, "a\u00a0", "a b"},
		{`^[^\W\d]+$`, "ab", "a1"},
		{`\v`, "a\u2028", "a\tb"},
		{`^a\Rb$`, "a\r\nb", "ab"},
		{`^[a-z&&[^aeiou]]+$`, "xyz", "xaz"},
		{`^[a-c[x-z]]+$`, "axcz", "a[m"},
		{`^[^a[b]]$`, "c", "b"},
		{`^[]a-]+$`, "]a-", "b"},
		{`^[+-[b]]+$`, "+-b", ","},
		{`^[\Q^]\E]+$`, "^]", "Q"},
		{`^\Q1+1\E=2\Q.`, "1+1=2.", "11=2x"},
		{`^\p{Alpha}\p{Punct}\P{Digit}$`, "a[x", "é!x"},
		{`^\p{IsAlphabetic}\p{javaLowerCase}\p{IsLu}\pL$`, "éßÉx", "éßéx"},
		{`^\p{IsGREEK}\p{script=Han}$`, "α水", "a水"},
		{`^[\p{InBraille_Patterns}\p{block=Box Drawing}]+$`, "⠋─", "-"},
		{`^[\x{2800}-\x{28FF}] \x41\u0042\0103\cI$`, "⠹ ABC\t", "x ABC\t"},
		{`^\uD83D\uDE00+$`, "😀😀", "😁"},
		{`(?iu)^É\_\<$`, "é_<", "e_<"},
		{`(?i)a(?-i)b`, "Ab", "AB"},
		{"(?x) a [b c] # a comment with (\n \\ d", "ab d", "a  d"},
		{`^(?<q>['"])(a)\k<q>\2$`, `'a'a`, `'a"a`},
		{`^a++b|^c*+c`, "aab", "cc"},
		{`(?<!no )yes(?!terday)`, "oh yes", "no yes yesterday"},
		{`a.b`, "a-b", "a\nb"},
	} {
		p, err := CompilePattern(c.pattern, false, time.Minute)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		if at, _ := p.Find([]rune(c.finds)); at < 0 {
			t.Errorf("%s misses %q", c.pattern, c.finds)
		}
		if at, _ := p.Find([]rune(c.misses)); at >= 0 {
			t.Errorf("%s finds %q", c.pattern, c.misses)
		}
	}
}

// Go's own engine is the reference for the short cut that skips whole lines.
func TestBlockPatternsStartWhereGosDo(t *testing.T) {
	texts := []string{"", "b", "ab\nb\n", "a\n\nba\nc", "cb\nca"}
	for _, source := range []string{`^b`, `^$`, `^b|a`, `^(b|c)a`, `^?b`, `^b.*c$`, `^[|]?b`, `a$`, `^(?i)B`} {
		p, err := CompilePattern(source, true, time.Minute)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		for _, text := range texts {
			want := -1
			if span := regexp.MustCompile("(?ms)" + source).FindStringIndex(text); span != nil {
				want = span[0]
			}
			if got, _ := p.Find([]rune(text)); got != want {
				t.Errorf("%s in %q: got %d, want %d", source, text, got, want)
			}
		}
	}
}

func TestBadPatternsSayWhy(t *testing.T) {
	for pattern, want := range map[string]string{
		`(a`: "missing closing )", `^a)(b`: "closes nothing", `[a`: "not closed", `[z-a]`: "backwards", `a\`: "ends too early",
		`\y`: `unknown escape \y`, `(?z)`: "unknown flag", `\p{Nope}`: "Nope", `\p{InNope}`: "not known", `\x{110000}`: "code",
		`*a`: "repetition", strings.Repeat("(", 40): "nested", strings.Repeat("[", 40): "nested", strings.Repeat("a", 5000): "limit",
	} {
		if _, err := CompilePattern(pattern, true, time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", pattern, err, want)
		}
	}
}

func TestRunawaySearchGivesUp(t *testing.T) {
	p, err := CompilePattern(`^(a|aa)+\1$`, false, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Find([]rune(strings.Repeat("a", 200) + "!")); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v", err)
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{`^[a-z&&[^b]]\h++(?<n>x)\k<n>`, `(?xU:\p{IsAlpha} #c`, `\Qa\E\uD83D\uDE00\0101[\x{41}-\cZ]`} {
		f.Add(seed, "a x\nb", true)
	}
	f.Fuzz(func(t *testing.T, pattern, text string, block bool) {
		p, err := CompilePattern(pattern, block, time.Millisecond)
		if err != nil {
			return
		}
		if at, _ := p.Find([]rune(text)); at < -1 || at > len([]rune(text)) {
			t.Errorf("a match at %d", at)
		}
	})
}
