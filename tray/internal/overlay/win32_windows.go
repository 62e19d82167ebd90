package overlay

import "golang.org/x/sys/windows"

var (
	user32 = windows.NewLazySystemDLL("user32.dll")
	gdi32  = windows.NewLazySystemDLL("gdi32.dll")
	shcore = windows.NewLazySystemDLL("shcore.dll")
)

// call returns a function's result, or 0 if this Windows does not have it.
//
//go:uintptrescapes
func call(library *windows.LazyDLL, name string, args ...uintptr) uintptr {
	function := library.NewProc(name)
	if function.Find() != nil {
		return 0
	}
	result, _, _ := function.Call(args...)
	return result
}

const (
	wsPopup        = 0x80000000
	wsExTopmost    = 0x00000008
	wsExToolWindow = 0x00000080
	wsExLayered    = 0x00080000
	wsExNoActivate = 0x08000000
	passiveStyle   = wsExNoActivate | wsExToolWindow | wsExTopmost | wsExLayered

	wmKillFocus       = 0x0008
	wmMouseActivate   = 0x0021
	wmKeyDown         = 0x0100
	wmKeyUp           = 0x0101
	wmMouseMove       = 0x0200
	wmLButtonDown     = 0x0201
	wmRButtonUp       = 0x0205
	wmMouseWheel      = 0x020a
	wmMouseLeave      = 0x02a3
	wmIgnoreCursor    = 0x8000 // our own, before a made-up pointer
	wmTakeKeyboard    = 0x8001 // our own
	wmReleaseKeyboard = 0x8002 // our own

	swpNoSize     = 0x01
	swpNoMove     = 0x02
	swpNoActivate = 0x10
	swpShowWindow = 0x40

	acSrcAlpha                = 1
	gwlExStyle                = ^uintptr(19)
	hwndTopmost               = ^uintptr(0)
	idcArrow                  = 32512
	maNoActivate              = 3
	monitorDefaultToPrimary   = 1
	perMonitorAwareV2         = ^uintptr(3)
	spiGetClientAreaAnimation = 0x1042
	swHide                    = 0
	tmeLeave                  = 2
	ulwAlpha                  = 2
)

type point struct{ x, y int32 }

// monitorInfo is MONITORINFO.
type monitorInfo struct {
	size uint32
	_    windows.Rect
	work windows.Rect
	_    uint32
}

// windowClass is WNDCLASSW.
type windowClass struct {
	_         uint32
	procedure uintptr
	_         [2]int32
	_         [2]uintptr
	cursor    uintptr
	_         [2]uintptr
	name      *uint16
}

// trackMouse is TRACKMOUSEEVENT.
type trackMouse struct {
	size, flags uint32
	window      uintptr
	_           uint32
}

// bitmapHeader is BITMAPINFOHEADER.
type bitmapHeader struct {
	size          uint32
	width, height int32
	planes, bits  uint16
	_             [6]uint32
}
