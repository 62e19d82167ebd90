package popin

import (
	"encoding/json"
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"

	"agentlight/internal/draw"
)

// lacking is a typesetter whose own face has no letters, so that all come from the system's fonts.
func lacking(t *testing.T, cacheDir string) *Typesetter {
	s, err := NewTypesetter("en", cacheDir)
	if err != nil {
		t.Fatal(err)
	}
	s.regular.Cmap = noLetters{s.regular.Cmap}
	return s
}

type noLetters struct{ font.Cmap }

func (noLetters) Lookup(rune) (font.GID, bool) { return 0, false }

func TestANotedFontIsDrawnWithNoSearchAndAsIfReadWhole(t *testing.T) {
	for name, style := range map[string]TextStyle{"Inter-SemiBold.otf": {Size: 26, Bold: true}, "JetBrainsMono-Regular.ttf": {Size: 26, Mono: true}} {
		// The font stays open, and so could not be removed from a test's own folder on Windows.
		file, err := filepath.Abs("../../../assets/fonts/" + name)
		folder := t.TempDir()
		notes, _ := json.Marshal([]preferredFont{
			{File: filepath.Join(folder, "removed.ttf"), Scripts: []language.Script{language.Latin}},
			{File: file, Scripts: []language.Script{language.Latin, language.Greek, language.Common}},
		})
		if err != nil || os.WriteFile(filepath.Join(folder, "preferred-zh.json"), notes, 0o600) != nil {
			t.Fatal("the notes could not be written")
		}
		s, got, want := lacking(t, folder), draw.NewCanvas(200, 40, 1), draw.NewCanvas(200, 40, 1)
		const text = "AVéry Ω" // of two scripts, since the wrapper passes a single run by
		noted, whole := s.Set(text, TextStyle{Size: style.Size}, 190), s.Set(text, style, 190)
		if noted.Width != whole.Width {
			t.Errorf("%s: the line is %v wide, want %v", name, noted.Width, whole.Width)
		}
		noted.Draw(got, 5, 20, color.NRGBA{A: 255})
		whole.Draw(want, 5, 20, color.NRGBA{A: 255})
		if s.system.all != nil {
			t.Errorf("%s: all fonts were searched", name)
		}
		inked := 0
		for i := range want.Pix {
			inked += int(want.Pix[i] / 255)
			if difference := int(got.Pix[i]) - int(want.Pix[i]); max(difference, -difference) > 16 {
				t.Fatalf("%s: byte %d is %d, want %d", name, i, got.Pix[i], want.Pix[i])
			}
		}
		if inked == 0 {
			t.Errorf("%s: nothing was drawn", name)
		}
	}
}

func TestDamagedNotesOfFontsAreWrittenAnew(t *testing.T) {
	for _, damaged := range []string{"{", "[null]", `[{"File":"gone","Index":-1,"Scripts":[1281455214]}]`} {
		folder := t.TempDir()
		path := filepath.Join(folder, "preferred-zh.json")
		if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		lacking(t, folder).Set("a", TextStyle{Size: 13}, 50)
		if now, _ := os.ReadFile(path); string(now) == damaged || !json.Valid(now) {
			t.Errorf("%s became %s", damaged, now)
		}
	}
}
