package popin

import (
	"encoding/json"
	"image/color"
	"testing"

	"agentlight/assets"
	"agentlight/internal/draw"
)

func TestTheLatinCataloguesNeedNoSystemFont(t *testing.T) {
	for _, language := range []string{"en", "de", "es", "fr"} {
		s, err := NewTypesetter(language, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		var phrases map[string]string
		data, _ := assets.Words.ReadFile("words/" + language + ".json")
		if err := json.Unmarshal(data, &phrases); err != nil {
			t.Fatal(err)
		}
		for _, phrase := range phrases {
			if s.Set(phrase+" · поиск Ωμέγα", TextStyle{Size: 13, Bold: true}, 50); s.system != nil {
				t.Fatalf("%q loaded the system's fonts", phrase)
			}
		}
	}
}

func FuzzAnyTextStaysWithinItsWidth(f *testing.F) {
	for _, seed := range []string{"a rather long name for a project", "שלום abc עולם 123 שלום", "日本語のプロジェクトの名前です", "e\u0301\u0301\u200d😀", " ", "\xff"} {
		f.Add(seed)
	}
	s, err := NewTypesetter("en", "")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := s.Set(text, TextStyle{Size: 13}, 80)
		if line.Width > 81 {
			t.Errorf("%q is %v wide", text, line.Width)
		}
		line.Draw(draw.NewCanvas(100, 20, 1), 0, 10, color.NRGBA{A: 255})
	})
}
