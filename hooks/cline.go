package hooks

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"

	"agentlight/internal/files"
	"agentlight/internal/proc"
)

func init() { extrasByAgent["cline"] = extras{findTerminals: clineTerminals} }

// clineTerminals asks Cline's log, in which each terminal program notes the sessions that it starts.
func clineTerminals(d definition, e event, in Invocation) terminals {
	found := d.terminals(e, in, d.file.get("process").Get("server_arg").Text())
	if len(found.all) < 2 {
		return found
	}
	pid := clineStarter(filepath.Join(e.home, "data", "logs", "cline.log"), e.session)
	if i := slices.IndexFunc(found.all, func(id proc.ID) bool { return id.PID == pid }); i >= 0 {
		found.fitting = found.all[i : i+1]
	}
	return found
}

// clineStarter returns the pid that last started the session, or 0 if the end of the log does not say.
func clineStarter(log, session string) (pid int) {
	const end = 512 << 10
	f, err := files.Open(log)
	if err != nil {
		return 0
	}
	defer func() { _ = f.Close() }()
	size, _ := f.Seek(0, io.SeekEnd)
	data, _ := io.ReadAll(io.NewSectionReader(f, max(size-end, 0), end))
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(`"session.started"`)) {
			continue
		}
		if p := parsePayload(string(line)); p.get("properties").Get("sessionId").Text() == session {
			pid = int(p.get("pid").Int())
		}
	}
	return pid
}
