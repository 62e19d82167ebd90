package text

import "testing"

func TestVisibleHidesNothingAndDropsNothing(t *testing.T) {
	for given, want := range map[string]string{
		"rm -rf 'données' 検索":         "rm -rf 'données' 検索",
		"a\tb\r\nc":                   "a\tb\nc",
		"\x1b[2K\u009b\x7f":           "‹U+001B›[2K‹U+009B›‹U+007F›",
		"a\u202eb\u2066c\u2028":       "a‹U+202E›b‹U+2066›c‹U+2028›",
		"rm\u00a0x\u200b\u3164\ufe0f": "rm‹U+00A0›x‹U+200B›‹U+3164›‹U+FE0F›",
		"\U000e0041\xff":              "‹U+E0041›‹0xFF›",
		"e\u0301\u0301\u0301\u0301":   "e\u0301\u0301\u0301‹U+0301›",
	} {
		if got := Visible(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
