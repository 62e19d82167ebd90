package notify

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentlight/internal/text"
)

func FuzzWordsFromOutsideStayWords(f *testing.F) {
	for _, seed := range []string{`<b>R&D</b> &amp;`, "$(Get-Date) `n", `]]><audio/>`, `]]]>>`, "a\u00a0\"b\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		if words = text.Clean(words, maxBody); strings.ContainsAny(words, "\ufffe\uffff") {
			return // XML cannot hold these in any form
		}
		var parsed string
		if err := xml.Unmarshal([]byte("<p>"+escapeMarkup(words)+"</p>"), &parsed); err != nil || parsed != words {
			t.Errorf("markup shows %q as %q: %v", words, parsed, err)
		}
		if toast := defuseToast(words); strings.ContainsAny(toast, "$`") || strings.Contains(toast, "]]>") {
			t.Errorf("a toast would act on %q", toast)
		}
		script := defuseAppleScript(words)
		if want := `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(script) + `"`; strconv.Quote(script) != want {
			t.Errorf("AppleScript cannot read %q", script)
		}
	})
}

func TestAToastKeepsItsWordsAsText(t *testing.T) {
	const title, body, picture = `<audio src="x"/> $HOME`, "R&D ]]> `x`", `C:\Ann "Li" & Co\lamp.png`
	const link = "agentlight:0a"
	var toast struct {
		Link  string   `xml:"launch,attr"`
		Texts []string `xml:"visual>binding>text"`
		Image struct {
			Source string `xml:"src,attr"`
		} `xml:"visual>binding>image"`
	}
	err := xml.Unmarshal([]byte(toastXML(title, body, picture, link, false, true)), &toast)
	if err != nil || !slices.Equal(toast.Texts, []string{title, body}) || toast.Image.Source != picture || toast.Link != link {
		t.Errorf("got %+v, %v", toast, err)
	}
}
