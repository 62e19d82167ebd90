package desktop

import (
	"strings"
	"unicode"
)

// escapeMarkup keeps a body literal on a Linux service that parses markup.
func escapeMarkup(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}

// defuseToast swaps in look-alikes for what Windows would act on. go-toast puts
// text into CDATA, and on its fallback path that into an expanding PowerShell string.
func defuseToast(s string) string {
	return strings.NewReplacer("]]>", "]]›", "$", "＄", "`", "ˋ").Replace(s)
}

// defuseAppleScript drops what beeep's fallback would quote with Go's escapes,
// which AppleScript does not know.
func defuseAppleScript(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, s)
}
