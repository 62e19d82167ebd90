package sqlite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/ncruces/go-sqlite3"
)

func TestQuerySeesAnOpenWritersLogAndLeavesAClosedDatabaseAlone(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a b#%41é.db")
	writer, err := sqlite3.OpenFlags(path, 0)
	if err == nil {
		err = writer.Exec("PRAGMA journal_mode = WAL; CREATE TABLE t (k, v); INSERT INTO t VALUES ('a', 1), ('b', x'7800')")
	}
	if err != nil {
		t.Fatal(err)
	}
	check := func() {
		t.Helper()
		rows, err := Query(path, "SELECT k, v FROM t WHERE k >= ?", "a")
		if diff := cmp.Diff([][]string{{"a", "1"}, {"b", "x\x00"}}, rows); diff != "" || err != nil {
			t.Errorf("%v\n%s", err, diff)
		}
		if _, err := Query(path, "DELETE FROM t"); !errors.Is(err, sqlite3.READONLY) {
			t.Errorf("a write gives %v", err)
		}
	}
	check()
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	check()
	if left, _ := os.ReadDir(folder); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
	if _, err := Query(path, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"); !errors.Is(err, sqlite3.INTERRUPT) {
		t.Errorf("an endless query gives %v", err)
	}
}

func TestQueryRefusesWhatIsNoDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	if _, err := Query(path, "SELECT 1"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, []byte("this is text, and long enough to be taken for a header"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Query(path, "SELECT * FROM t"); !errors.Is(err, sqlite3.NOTADB) {
		t.Errorf("text gives %v", err)
	}
}
