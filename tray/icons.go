package tray

import (
	"image"

	"agentlight/tray/internal/look"
	"agentlight/tray/internal/statusitem"
)

// icons keeps the pictures of the current theme, so that each is drawn once.
type icons struct {
	theme look.Theme
	kept  map[iconKey]*statusitem.Icon
}

type iconKey struct {
	inMenu bool
	lamp   look.Lamp
	hue    string
}

func (c *icons) get(theme look.Theme, key iconKey, draw func(size int) *image.RGBA) *statusitem.Icon {
	if c.kept == nil || theme != c.theme {
		c.theme, c.kept = theme, map[iconKey]*statusitem.Icon{}
	}
	if c.kept[key] == nil && key.inMenu {
		c.kept[key] = statusitem.MenuIcon(draw)
	} else if c.kept[key] == nil {
		c.kept[key] = statusitem.TrayIcon(draw)
	}
	return c.kept[key]
}

func (c *icons) forTray(theme look.Theme, lamp look.Lamp) *statusitem.Icon {
	return c.get(theme, iconKey{lamp: lamp}, func(size int) *image.RGBA { return theme.Icon(lamp, size) })
}

func (c *icons) forRow(theme look.Theme, lamp look.Lamp) *statusitem.Icon {
	return c.get(theme, iconKey{inMenu: true, lamp: lamp}, func(size int) *image.RGBA { return theme.Badge(lamp, size) })
}

func (c *icons) forHue(theme look.Theme, hue string) *statusitem.Icon {
	return c.get(theme, iconKey{inMenu: true, hue: hue}, func(size int) *image.RGBA { return look.Swatch(hue, size) })
}
