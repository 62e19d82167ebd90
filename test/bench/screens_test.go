//go:build bench

package bench

import (
	"path/filepath"
	"testing"

	"agentlight/assets"
	"agentlight/internal/screenrules"
)

// BenchmarkRulePass judges each of an agent's fixtures in turn. The target is 200 µs a pass.
func BenchmarkRulePass(b *testing.B) {
	for _, agent := range screenrules.Open(assets.Rules(), b.TempDir()).Agents() {
		b.Run(agent.Name, func(b *testing.B) {
			rules, err := agent.Rules()
			paths, _ := filepath.Glob(filepath.Join("..", "..", "assets", "testdata", "screens", agent.Name, "*.txt"))
			if err != nil || len(paths) == 0 {
				b.Fatalf("%d fixtures, error %v", len(paths), err)
			}
			fixtures := make([]screenrules.Fixture, len(paths))
			for i, path := range paths {
				if fixtures[i], err = screenrules.ReadFixture(path); err != nil {
					b.Fatal(err)
				}
			}
			for i := 0; b.Loop(); i++ {
				f := &fixtures[i%len(fixtures)]
				if got := rules.Judge(f.Screen); got.State != f.State {
					b.Fatalf("%s: got %s", paths[i%len(paths)], got.State)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N), "µs/pass")
		})
	}
}
