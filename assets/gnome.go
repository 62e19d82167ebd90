package assets

import _ "embed"

// GNOMEExtension is the extension for GNOME Shell, in the form that GNOME 45 and later load.
//
//go:embed gnome/extension.js
var GNOMEExtension string
