package hookinstaller

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"agentlight/internal/files"
)

func TestProgramsLeaveACheckoutInEachSystemsLayoutAndAPurgeRemovesThem(t *testing.T) {
	const app = "agentlight.app/Contents/"
	for system, c := range map[string]struct {
		built []string
		main  string
	}{
		"linux":   {[]string{"agentlight", "agentlight-hook"}, ".local/bin/agentlight"},
		"darwin":  {[]string{app + "MacOS/agentlight", app + "MacOS/agentlight-hook", app + "Info.plist"}, ".local/bin/agentlight"},
		"windows": {[]string{"agentlight.exe", "agentlight-hook.exe", "agentlight-tray.exe"}, "AppData/Local/Programs/agentlight/agentlight.exe"},
	} {
		t.Run(system, func(t *testing.T) {
			if system == "darwin" && runtime.GOOS == "windows" {
				t.Skip("links need a privilege")
			}
			w, checkout := newWorld(t), t.TempDir()
			w.env.OS = system
			for _, name := range c.built {
				w.write(filepath.Join(checkout, "bin", name), name)
			}
			self := filepath.Join(checkout, "bin", c.built[0])
			w.write(filepath.Join(checkout, "go.mod"), "module another\n")
			if _, found := w.programsAt(self); found {
				t.Fatal("another module counts as our checkout")
			}
			w.write(filepath.Join(checkout, "go.mod"), "module agentlight\r\n")
			programs, found := w.programsAt(self)
			if !found || programs.InPlace() {
				t.Fatalf("found is %v for %+v", found, programs)
			}
			w.check(w.InstallPrograms(programs))
			if !programs.InPlace() || programs.Main != w.path(c.main) || !files.SameContent(programs.Main, self) {
				t.Errorf("after the install: %+v", programs)
			}
			if w.write(self, "a later build"); programs.InPlace() {
				t.Error("an earlier build counts as in place")
			}
			_, err := w.RemovePrograms(Options{})
			w.check(err)
			w.check(w.Purge())
			if left, _ := os.ReadDir(w.home); len(left) > 0 {
				t.Errorf("the purge has left %v", left)
			}
		})
	}
}
