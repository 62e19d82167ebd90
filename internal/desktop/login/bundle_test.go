//go:build unix

package login

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestALinkIntoABundleGivesALastingPathInsideIt(t *testing.T) {
	const inApp = "/libexec/agentlight.app/Contents/MacOS/agentlight"
	for program, want := range map[string]string{
		"/local" + inApp:                 "/local" + inApp,
		"/Cellar/agentlight/1.2" + inApp: "/opt/agentlight" + inApp,
		"/Cellar/unlinked/1.2" + inApp:   "/Cellar/unlinked/1.2" + inApp,
		"/local/bin/agentlight":          "",
	} {
		root, err := filepath.EvalSymlinks(t.TempDir())
		err = errors.Join(err, os.MkdirAll(filepath.Dir(root+program), 0o700), os.WriteFile(root+program, nil, 0o700),
			os.Symlink(root+program, root+"/link"), os.Mkdir(root+"/opt", 0o700), os.Symlink("../Cellar/agentlight/1.2", root+"/opt/agentlight"))
		if err != nil {
			t.Fatal(err)
		}
		if want != "" {
			want = root + want
		}
		if got := InsideBundle(root + "/link"); got != want {
			t.Errorf("%s: got %q, want %q", program, got, want)
		}
	}
}
