package desktop

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAToastKeepsItsWordsAsText(t *testing.T) {
	const title, body, picture = `<audio src="x"/> $HOME`, "R&D ]]> `x`", `C:\Ann "Li" & Co\lamp.png`
	var toast struct {
		Texts []string `xml:"visual>binding>text"`
		Image struct {
			Source string `xml:"src,attr"`
		} `xml:"visual>binding>image"`
	}
	err := xml.Unmarshal([]byte(toastXML(title, body, picture, false, true)), &toast)
	if err != nil || !slices.Equal(toast.Texts, []string{title, body}) || toast.Image.Source != picture {
		t.Errorf("got %+v, %v", toast, err)
	}
}

func TestAWidePathKeepsItsStartAndPrefersTheNewestNode(t *testing.T) {
	home := t.TempDir()
	var want []string
	for _, folder := range []string{".volta/bin", ".local/bin", ".nvm/versions/node/v22.1.0/bin", ".nvm/versions/node/v9.8.0/bin"} {
		want = append(want, filepath.Join(home, folder))
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	got := slices.DeleteFunc(filepath.SplitList(WidenPath(want[0], home)), func(folder string) bool { return slices.Contains(usualFolders, folder) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
