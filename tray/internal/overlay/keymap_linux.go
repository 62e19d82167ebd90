package overlay

import (
	"regexp"
	"strconv"
	"strings"
)

// keysyms holds the X keysyms that the list has a use for, each with its names in an XKB keymap.
var keysyms = map[uint32]struct {
	key   Key
	names string
}{
	0xff52: {KeyUp, "Up"}, 0xff97: {KeyUp, "KP_Up"},
	0xff54: {KeyDown, "Down"}, 0xff99: {KeyDown, "KP_Down"},
	0xff51: {KeyLeft, "Left"}, 0xff96: {KeyLeft, "KP_Left"},
	0xff53: {KeyRight, "Right"}, 0xff98: {KeyRight, "KP_Right"},
	0xff55: {KeyPageUp, "Prior Page_Up"}, 0xff9a: {KeyPageUp, "KP_Prior KP_Page_Up"},
	0xff56: {KeyPageDown, "Next Page_Down"}, 0xff9b: {KeyPageDown, "KP_Next KP_Page_Down"},
	0xff09: {KeyTab, "Tab"}, 0xfe20: {KeyBackTab, "ISO_Left_Tab"},
	0xff0d: {KeyEnter, "Return"}, 0xff8d: {KeyEnter, "KP_Enter"},
	0x0020: {KeySpace, "space"}, 0xff1b: {KeyEscape, "Escape"},
}

// keymap holds, by X keycode, what a key means without modifiers in each of the user's layouts.
type keymap map[int][]Key

func (m keymap) key(code, layout int) Key {
	if meanings := m[code]; len(meanings) > 0 {
		return meanings[max(layout, 0)%len(meanings)]
	}
	return 0
}

// parseKeymap reads the XKB text that a Wayland compositor sends.
func parseKeymap(text string) keymap {
	codes := map[string]int{}
	for _, match := range regexp.MustCompile(`(<[^>\s]+>)\s*=\s*(\d+)\s*;`).FindAllStringSubmatch(text, -1) {
		codes[match[1]], _ = strconv.Atoi(match[2])
	}
	// A layout's list either stands alone or follows "symbols[Group1]=". Lists of actions do neither.
	firstOfList := regexp.MustCompile(`(?:^|,|symbols\[\w+\]\s*=)\s*\[\s*(\w+)`)
	parsed := keymap{}
	for _, key := range regexp.MustCompile(`(?s)\bkey\s+(<[^>\s]+>)\s*\{(.*?)\}\s*;`).FindAllStringSubmatch(text, -1) {
		for _, symbol := range firstOfList.FindAllStringSubmatch(key[2], -1) {
			parsed[codes[key[1]]] = append(parsed[codes[key[1]]], keyNamed(symbol[1]))
		}
	}
	return parsed
}

// keyNamed takes a keysym's name, or its number as newer versions of xkbcommon write it.
func keyNamed(name string) Key {
	if digits, isNumber := strings.CutPrefix(name, "0x"); isNumber {
		number, _ := strconv.ParseUint(digits, 16, 32)
		return keysyms[uint32(number)].key
	}
	for _, keysym := range keysyms {
		if strings.Contains(" "+keysym.names+" ", " "+name+" ") {
			return keysym.key
		}
	}
	return 0
}
