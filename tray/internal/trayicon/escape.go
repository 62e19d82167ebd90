package trayicon

import (
	"slices"
	"strings"
	"unicode/utf16"
)

// windowsTooltip is how many UTF-16 units fit. systray copies longer text
// without its terminator.
const windowsTooltip = 127

// tooltipFor returns the tooltip as the system must be given it.
func tooltipFor(goos string, face Face) string {
	lines := face.Tooltip
	if goos == "darwin" || goos == "windows" {
		// Their screen readers read the tooltip: systray offers no other label.
		lines = slices.Insert(slices.Clone(lines), min(1, len(lines)), face.Spoken)
	}
	tooltip := strings.Join(lines, "\n")
	if goos == "darwin" {
		return tooltip
	}
	// waybar reads markup where Xfce reads none, and Windows eats an ampersand.
	// No escaping suits them all, but look-alikes do.
	tooltip = strings.NewReplacer("&", "＆", "<", "‹", ">", "›").Replace(tooltip)
	units := utf16.Encode([]rune(tooltip))
	if goos != "windows" || len(units) <= windowsTooltip {
		return tooltip
	}
	tooltip = strings.TrimSuffix(string(utf16.Decode(units[:windowsTooltip-1])), "\uFFFD")
	if end := strings.LastIndexByte(tooltip, '\n'); end >= 0 {
		tooltip = tooltip[:end+1]
	}
	return tooltip + "…"
}

// labelFor keeps the system from reading a mnemonic into a menu label.
func labelFor(goos, label string) string {
	switch goos {
	case "darwin":
		return label
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	}
	return strings.ReplaceAll(label, "_", "__")
}
