package popin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"agentlight/internal/files"
)

// systemFonts finds the characters that the built-in faces lack. fontscan can search all of the system's fonts, but it
// checks and rewrites its index each time, and reads a font whole. Each of those takes as long as the rest of a pill.
// So the places of the preferred fonts are noted, and these are tried first, with outlines read only as they are drawn.
type systemFonts struct {
	cacheDir  string
	notes     string   // the file that lists preferred
	families  []string // the most preferred first
	preferred []*preferredFont
	all       *fontscan.FontMap // nil until the preferred fonts lack a character
}

// preferredFont is the regular face of one family. One weight serves both styles.
type preferredFont struct {
	File    string
	Index   int // in a collection
	Scripts []language.Script

	tried    bool
	face     *font.Face // nil unless it could be opened
	outlines *sfnt.Font
}

const maxNotes = 64 << 10

func newSystemFonts(cacheDir string, lang language.Language) *systemFonts {
	// Japanese and Chinese draw some of the same characters differently.
	name, han := "zh", []string{"Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei"}
	if lang.Primary() == "ja" {
		name, han = "ja", []string{"Noto Sans CJK JP", "Source Han Sans JP", "Hiragino Sans", "Yu Gothic UI", "Meiryo"}
	}
	s := &systemFonts{
		cacheDir: cacheDir, notes: filepath.Join(cacheDir, "preferred-"+name+".json"),
		families: append([]string{"Noto Sans", "DejaVu Sans", "Segoe UI"}, han...),
	}
	data, _ := files.Read(s.notes, maxNotes)
	if json.Unmarshal(data, &s.preferred) != nil || slices.Contains(s.preferred, nil) {
		s.preferred = nil // the first search notes them anew
	}
	return s
}

// faceFor returns nil if no font has the character.
func (s *systemFonts) faceFor(r rune) *font.Face {
	face := s.preferredFace(r)
	if face == nil && s.all == nil {
		s.search()
		face = s.preferredFace(r)
	}
	if face == nil {
		s.all.SetScript(language.LookupScript(r))
		face = having(r, s.all.ResolveFace(r))
	}
	return face
}

func having(r rune, face *font.Face) *font.Face {
	if face != nil {
		if _, ok := face.NominalGlyph(r); ok {
			return face
		}
	}
	return nil
}

func (s *systemFonts) preferredFace(r rune) *font.Face {
	for _, f := range s.preferred {
		if !slices.Contains(f.Scripts, language.LookupScript(r)) {
			continue
		}
		if !f.tried {
			f.tried = true
			_ = f.open() // fontscan may still be able to read it
		}
		if having(r, f.face) != nil {
			return f.face
		}
	}
	return nil
}

// search loads the index of all fonts, and notes where the preferred ones are now.
func (s *systemFonts) search() {
	quiet := log.New(io.Discard, "", 0)
	s.all = fontscan.NewFontMap(quiet)
	_ = s.all.UseSystemFonts(s.cacheDir) // without them, missing characters are boxes
	s.all.SetQuery(fontscan.Query{Families: append(s.families, fontscan.SansSerif)})
	index, _ := os.ReadDir(s.cacheDir)
	for _, file := range index {
		_ = os.Chmod(filepath.Join(s.cacheDir, file.Name()), 0o600) // like the rest of the state folder
	}

	installed, _ := fontscan.SystemFonts(quiet, s.cacheDir) // the same index, which is loaded once
	regular := font.Aspect{Style: font.StyleNormal, Weight: font.WeightNormal, Stretch: font.StretchNormal}
	var found []*preferredFont
	for _, family := range s.families {
		family = font.NormalizeFamily(family)
		if i := slices.IndexFunc(installed, func(f fontscan.Footprint) bool { return f.Family == family && f.Aspect == regular }); i >= 0 {
			place := installed[i].Location
			found = append(found, &preferredFont{File: place.File, Index: int(place.Index), Scripts: installed[i].Scripts})
		}
	}
	data, _ := json.Marshal(found)                       // plain values
	_ = files.Write(s.notes, data, files.WriteOptions{}) // or the next pill searches again
	s.preferred = append(s.preferred, found...)          // lines that are already set need the earlier ones' outlines
}

// open reads what shaping needs. The file stays open for the outlines, until the pop-in's process ends.
func (f *preferredFont) open() (err error) {
	file, err := files.Open(f.File)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = file.Close()
		}
	}()
	collection, err := sfnt.ParseCollectionReaderAt(file)
	if err != nil {
		return err
	}
	if f.outlines, err = collection.Font(f.Index); err != nil {
		return err
	}
	loaders, err := opentype.NewLoaders(file)
	if err != nil || f.Index >= len(loaders) {
		return errors.Join(err, sfnt.ErrNotFound)
	}
	var tables []opentype.Table
	for _, tag := range loaders[f.Index].Tables() {
		if slices.Contains(shapingTables, tag.String()) {
			content, _ := loaders[f.Index].RawTable(tag) // the parser says whether it can do without
			tables = append(tables, opentype.Table{Tag: tag, Content: content})
		}
	}
	f.face, err = font.ParseTTF(bytes.NewReader(opentype.WriteTTF(tables)))
	return err
}

// shapingTables are the parts of a font that say which glyphs go where on a horizontal line.
var shapingTables = []string{"cmap", "head", "hhea", "hmtx", "maxp", "OS/2", "GDEF", "GSUB", "GPOS", "kern", "kerx", "morx", "ankr", "feat"}

// outlinesOf returns nil for a face that has its own. s may be nil.
func (s *systemFonts) outlinesOf(face *font.Face) *sfnt.Font {
	if s != nil {
		if i := slices.IndexFunc(s.preferred, func(f *preferredFont) bool { return f.face == face }); i >= 0 {
			return s.preferred[i].outlines
		}
	}
	return nil
}

// markInked gives glyphs the width that the shaper cannot know without their outlines.
// The line wrapper takes one with none for a space, and would cut it off a line's end.
func (s *systemFonts) markInked(run shaping.Output) {
	if s.outlinesOf(run.Face) == nil {
		return
	}
	for i, glyph := range run.Glyphs {
		if outline, _ := s.outline(run.Face, glyph.GlyphID); len(outline.Segments) > 0 {
			run.Glyphs[i].Width = glyph.Advance
		}
	}
}

// outline returns a glyph of any face.
func (s *systemFonts) outline(face *font.Face, glyph font.GID) (outline font.GlyphOutline, ok bool) {
	outlines := s.outlinesOf(face)
	if outlines == nil {
		return face.GlyphDataOutline(glyph)
	}
	// At this size one step of the fixed-point result is one unit of the font.
	segments, err := outlines.LoadGlyph(nil, sfnt.GlyphIndex(glyph), fixed.Int26_6(face.Upem()), nil)
	for _, segment := range segments {
		traced := opentype.Segment{Op: segmentOps[segment.Op]}
		for j, point := range segment.Args {
			traced.Args[j] = opentype.SegmentPoint{X: float32(point.X), Y: -float32(point.Y)}
		}
		outline.Segments = append(outline.Segments, traced)
	}
	return outline, err == nil
}

var segmentOps = [...]opentype.SegmentOp{
	sfnt.SegmentOpMoveTo: opentype.SegmentOpMoveTo, sfnt.SegmentOpLineTo: opentype.SegmentOpLineTo,
	sfnt.SegmentOpQuadTo: opentype.SegmentOpQuadTo, sfnt.SegmentOpCubeTo: opentype.SegmentOpCubeTo,
}
