package tray

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heap gives the garbage of a busy spell back to the system. Left alone, the
// runtime of a resting program keeps it for good.
type heap struct{ allocated uint64 } // in all, at the last trim

func (h *heap) trim() {
	const worthTheWork = 1 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if allocated := sample[0].Value.Uint64(); allocated-h.allocated > worthTheWork {
		h.allocated = allocated
		runtime.GC() // what sits in a sync.Pool outlives one collection
		debug.FreeOSMemory()
	}
}
