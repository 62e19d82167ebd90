package assets

import "embed"

// Fonts holds the pop-in's typeface as fonts/Inter-WEIGHT.otf: Inter, cut down
// to Latin, Greek and Cyrillic. Its licence is fonts/OFL.txt.
//
//go:embed fonts/*.otf fonts/OFL.txt
var Fonts embed.FS
