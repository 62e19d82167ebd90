package hooks

import "time"

func init() { extrasByAgent["antigravity"] = extras{refine: refineAntigravity} }

// refineAntigravity reads the quotas that the CLI gives its status line, each as the part that is left.
func refineAntigravity(e *event, p payload, _ Invocation) {
	const most = 16
	if e.kind != quotas {
		return
	}
	for _, window := range fields(p.get("quota")) {
		if left := window.value.Get("remaining_fraction"); left.Exists() && len(e.quotas) < most {
			resets, _ := time.Parse(time.RFC3339, window.value.Get("reset_time").Text())
			e.quotas = append(e.quotas, Quota{
				Window: asID(window.name), UsedPercent: min(max(100-100*left.Float(), 0), 100), ResetsAt: MillisOf(resets).Time(),
			})
		}
	}
}
