package overlay

import (
	"errors"
	"math"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	wl "agentlight/internal/wayland"
)

// The requests in use, by interface.
const (
	compositorCreateSurface, compositorCreateRegion = 0, 1
	regionDestroy, regionAdd                        = 0, 1
	shmCreatePool                                   = 0
	poolCreateBuffer, poolDestroy                   = 0, 1
	bufferDestroy                                   = 0

	surfaceAttach, surfaceDamage, surfaceSetInputRegion = 1, 2, 5
	surfaceCommit, surfaceSetBufferScale                = 6, 8

	shellGetLayerSurface                            = 0
	layerSetSize, layerSetAnchor, layerAckConfigure = 0, 1, 6

	viewporterGetViewport, viewportSetDestination = 1, 2
	fractionalGetScale                            = 1
)

// wayland is a layer-shell surface. By the protocol's defaults it takes no
// keyboard, keeps clear of bars and appears on the focused output.
type wayland struct {
	events
	mu sync.Mutex // guards all below
	*wl.Conn
	input
	globals map[string]wl.Object
	outputs map[wl.Object]*output

	surface, layer, viewport wl.Object
	configured               bool
	scale                    float64
	fractional               bool // the compositor names the exact scale
	pointer                  pointer
	keyboard                 waylandKeyboard
}

type output struct{ side, scale int } // side is the shorter one, in pixels

func openWayland() (*wayland, error) {
	wire, err := wl.Dial()
	if err != nil {
		return nil, err
	}
	w := &wayland{events: newEvents(), Conn: wire, globals: map[string]wl.Object{}, outputs: map[wl.Object]*output{}, scale: 1}
	_ = wire.Socket.SetDeadline(time.Now().Add(5 * time.Second))
	if err := w.setUp(); err != nil {
		w.close()
		return nil, err
	}
	_ = wire.Socket.SetDeadline(time.Time{})
	go w.listen()
	return w, nil
}

func (w *wayland) close() { _ = w.Socket.Close() }

func (w *wayland) setUp() error {
	var registry wl.Object
	registry = w.Create(func(opcode int, args *wl.Arguments) {
		if opcode == 0 {
			w.bind(registry, args.Number(), args.Text(), args.Number())
		}
	})
	w.Request(wl.Display, wl.DisplayGetRegistry, registry)
	spent := w.Last + 1 // the id of this round trip's callback, which is free again after it
	if err := w.RoundTrip(); err != nil {
		return err
	}
	for _, needed := range []string{"wl_compositor", "wl_shm", "zwlr_layer_shell_v1"} {
		if w.globals[needed] == 0 {
			return errors.New("the compositor has no " + needed)
		}
	}
	w.surface = w.Create(w.onSurface)
	w.Request(w.globals["wl_compositor"], compositorCreateSurface, w.surface)
	if viewporter := w.globals["wp_viewporter"]; viewporter != 0 {
		w.viewport = w.Create(nil)
		w.Request(viewporter, viewporterGetViewport, w.viewport, w.surface)
		if manager := w.globals["wp_fractional_scale_manager_v1"]; manager != 0 {
			w.Request(manager, fractionalGetScale, w.Create(w.onFractionalScale), w.surface)
		}
	}
	const overlay, top = 3, 1
	// A departing client's objects are destroyed in the order of their ids, and
	// sway 1.7 crashes if a surface under the pointer goes before its layer.
	w.layer, w.Handlers[spent] = spent, w.onLayer
	w.Request(w.globals["zwlr_layer_shell_v1"], shellGetLayerSurface, w.layer, w.surface, wl.Object(0), overlay, "agentlight")
	w.Request(w.layer, layerSetAnchor, top)
	w.Request(w.layer, layerSetSize, 1, 1)
	w.Request(w.surface, surfaceCommit)
	for start := time.Now(); !w.configured; time.Sleep(time.Since(start) / 4) {
		if err := w.RoundTrip(); err != nil {
			return err
		}
	}
	return nil
}

// bind takes the globals that are of use, in the oldest version that will do.
func (w *wayland) bind(registry wl.Object, name int, kind string, offered int) {
	version, handler := 1, (func(int, *wl.Arguments))(nil)
	switch kind {
	case "wl_shm", "zwlr_layer_shell_v1", "wp_viewporter", "wp_fractional_scale_manager_v1", "wp_cursor_shape_manager_v1":
	case "wl_compositor":
		version = 3
	case "wl_seat":
		handler = w.onSeat(w.Last + 1)
	case "wl_output":
		version, handler = 2, w.onOutput(w.Last+1)
	default:
		return
	}
	w.globals[kind] = w.Create(handler)
	w.Request(registry, wl.RegistryBind, name, kind, min(version, offered), w.globals[kind])
}

func (w *wayland) onOutput(id wl.Object) func(int, *wl.Arguments) {
	const mode, scale, current = 1, 3, 1
	o := &output{scale: 1}
	w.outputs[id] = o
	return func(opcode int, args *wl.Arguments) {
		if opcode == mode && args.Number()&current != 0 {
			o.side = min(args.Number(), args.Number())
		} else if opcode == scale {
			// Which output is ours shows only after the first picture; the largest scale is sharp on any.
			o.scale = max(args.Number(), 1)
			if !w.fractional {
				w.rescale(max(w.scale, float64(o.scale)))
			}
		}
	}
}

func (w *wayland) onSurface(opcode int, args *wl.Arguments) {
	const enter = 0
	if o := w.outputs[wl.Object(args.Number())]; opcode == enter && o != nil && !w.fractional {
		w.rescale(float64(o.scale))
	}
}

func (w *wayland) onFractionalScale(_ int, args *wl.Arguments) {
	w.fractional = true
	w.rescale(float64(args.Number()) / 120)
}

func (w *wayland) rescale(scale float64) {
	scale = min(max(scale, 0.5), 8)
	if scale != w.scale {
		w.scale = scale
		w.send(Event{Kind: Rescale})
	}
}

func (w *wayland) onLayer(opcode int, args *wl.Arguments) {
	const configure = 0
	if opcode != configure {
		w.send(Event{Kind: Lost}) // its output was unplugged, which is nobody's fault
	} else {
		w.Request(w.layer, layerAckConfigure, args.Number())
	}
	w.configured = true
}

func (w *wayland) listen() {
	for {
		m, err := w.Read()
		if err == nil {
			w.mu.Lock()
			err = errors.Join(w.Dispatch(m), w.Flush())
			w.mu.Unlock()
		}
		if err != nil {
			w.send(Event{Kind: Lost, Err: err})
			return
		}
	}
}

// Screen promises only the room that every output has, however it is turned.
func (w *wayland) Screen() Screen {
	w.mu.Lock()
	defer w.mu.Unlock()
	const bar = 48
	side := 4096.0
	for _, o := range w.outputs {
		if o.side > 0 {
			side = min(side, float64(o.side/o.scale))
		}
	}
	return Screen{Scale: w.scale, Width: side, Height: side - bar, Shadow: true}
}

func (w *wayland) Show(f Frame) error {
	fd, err := unix.MemfdCreate("agentlight", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	memory := os.NewFile(uintptr(fd), "shared memory")
	defer func() { _ = memory.Close() }()
	if _, err := memory.Write(bgra(f.Image)); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	const argb8888 = 0
	size, pool := f.Image.Rect.Size(), w.Create(nil)
	w.Request(w.globals["wl_shm"], shmCreatePool, pool, len(f.Image.Pix))
	var buffer wl.Object
	buffer = w.Create(func(int, *wl.Arguments) { w.Request(buffer, bufferDestroy) })
	w.Request(pool, poolCreateBuffer, buffer, 0, size.X, size.Y, 4*size.X, argb8888)
	w.Request(pool, poolDestroy)

	scale := float64(size.X) / float64(f.Width)
	points := func(pixels int) int { return int(math.Round(float64(pixels) / scale)) }
	region := w.Create(nil)
	w.Request(w.globals["wl_compositor"], compositorCreateRegion, region)
	w.Request(region, regionAdd, points(f.Body.Min.X), points(f.Body.Min.Y), points(f.Body.Dx()), points(f.Body.Dy()))
	w.Request(w.surface, surfaceSetInputRegion, region)
	w.Request(region, regionDestroy)

	if w.viewport != 0 {
		w.Request(w.viewport, viewportSetDestination, f.Width, f.Height)
	} else {
		w.Request(w.surface, surfaceSetBufferScale, int(scale))
	}
	w.Request(w.layer, layerSetSize, f.Width, f.Height)
	w.Request(w.surface, surfaceAttach, buffer, 0, 0)
	w.Request(w.surface, surfaceDamage, 0, 0, f.Width, f.Height)
	w.Request(w.surface, surfaceCommit)
	w.pointer.shown(f)
	return w.Flush(fd)
}
