package tray

import (
	"image"

	"agentlight/tray/internal/draw"
	"agentlight/tray/internal/trayicon"
)

// icons keeps the pictures of the current theme, so that each is drawn once.
type icons struct {
	theme draw.Theme
	kept  map[iconKey]*trayicon.Icon
}

type iconKey struct {
	inMenu bool
	lamp   draw.Lamp
	hue    string
}

func (c *icons) get(theme draw.Theme, key iconKey, draw func(size int) *image.RGBA) *trayicon.Icon {
	if c.kept == nil || theme != c.theme {
		c.theme, c.kept = theme, map[iconKey]*trayicon.Icon{}
	}
	if c.kept[key] == nil && key.inMenu {
		c.kept[key] = trayicon.MenuIcon(draw)
	} else if c.kept[key] == nil {
		c.kept[key] = trayicon.TrayIcon(draw)
	}
	return c.kept[key]
}

func (c *icons) forTray(theme draw.Theme, lamp draw.Lamp) *trayicon.Icon {
	return c.get(theme, iconKey{lamp: lamp}, func(size int) *image.RGBA { return theme.Icon(lamp, size) })
}

func (c *icons) forRow(theme draw.Theme, lamp draw.Lamp) *trayicon.Icon {
	return c.get(theme, iconKey{inMenu: true, lamp: lamp}, func(size int) *image.RGBA { return theme.Badge(lamp, size) })
}

func (c *icons) forHue(theme draw.Theme, hue string) *trayicon.Icon {
	return c.get(theme, iconKey{inMenu: true, hue: hue}, func(size int) *image.RGBA { return draw.Swatch(hue, size) })
}
