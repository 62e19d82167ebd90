package statefile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"agentlight/internal/paths"
)

type counter struct{ Version, N int }

func counterFile(t *testing.T, content string) File[counter] {
	dirs := paths.Under(t.TempDir())
	f := File[counter]{Dirs: dirs, Path: filepath.Join(dirs.State, "n.json"), Version: 1}
	if err := os.WriteFile(f.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func count(c *counter) error {
	c.Version, c.N = 1, c.N+1
	return nil
}

func TestRacingUpdatesAllCount(t *testing.T) {
	f := counterFile(t, `{"version":1,"unknown":true}`)
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if err := f.Update(count); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	if c, err := f.Read(); c.N != 8 || err != nil {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestDamagedFileIsSetAsideAndANewerOneLeftAlone(t *testing.T) {
	damaged := counterFile(t, `{"version":1,"N":`)
	err := damaged.Update(count)
	if kept, _ := os.ReadFile(damaged.Path + ".damaged"); err != nil || string(kept) != `{"version":1,"N":` {
		t.Errorf("kept %q, %v", kept, err)
	}
	newer := counterFile(t, `{"version":2,"N":"many"}`)
	err = newer.Update(count)
	if kept, _ := os.ReadFile(newer.Path); !errors.Is(err, ErrNewer) || string(kept) != `{"version":2,"N":"many"}` {
		t.Errorf("kept %q, %v", kept, err)
	}
}
