package agentlogs

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/editors"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// longestSave is how long VS Code may take to save a chat: it does so once a minute.
const longestSave = 150 * time.Second

// localReader follows a chat of VS Code's own engine, whose hooks tell of no
// dialog, cancel or failure.
type localReader struct {
	world    World
	chat     chatFile
	commands commandLog
	wait     wait
}

// chatPath finds the chat's file, and the editor's data folder. A hook names only the
// extension's transcript: DATA/User/workspaceStorage/HASH/EXTENSION/transcripts/ID.jsonl.
func (w World) chatPath(r hooks.Record) (path, data string) {
	if !isPlainName(r.Session) {
		return "", ""
	}
	if filepath.Base(filepath.Dir(r.Log)) == "transcripts" {
		workspace := filepath.Join(r.Log, "../../..")
		path, data = filepath.Join(workspace, "chatSessions"), filepath.Join(workspace, "../../..")
	} else if w.editorData(r) != "" { // a window without a folder has no transcript
		data = w.editorData(r)
		path = filepath.Join(data, "User", "globalStorage", "emptyWindowChatSessions")
	} else {
		return "", ""
	}
	// With chat.useLogSessionStorage off, it is one document.
	path = filepath.Join(path, r.Session+".json")
	if exists(path+"l") || !exists(path) {
		path += "l"
	}
	return path, data
}

// editorData is the data folder of the editor that runs the session, or "" if none does.
func (w World) editorData(r hooks.Record) string {
	info, _ := w.Processes.Stat(r.Process.PID)
	if app := editors.Named(info.Name); app != nil && app.Data != "" {
		return filepath.Join(w.Settings, app.Data)
	}
	return ""
}

// accounted reports whether the file tells how the hooks' last turn ended.
func (l *localReader) accounted(r hooks.Record) bool {
	return r.Turn.Active == 0 || !l.chat.end.At.Before(r.Turn.Active.Time())
}

func (l *localReader) Watch(r hooks.Record) []string {
	path, data := l.world.chatPath(r)
	if l.accounted(r) {
		return nil
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	paths := []string{stem + ".jsonl", stem + ".json"}
	if runsCommand(r) {
		paths = append(paths, terminalLogs(data)...)
	}
	return paths
}

func (l *localReader) Read(r hooks.Record, now time.Time) Summary {
	var seen Summary
	path, data := l.world.chatPath(r)
	if !l.accounted(r) {
		seen.Problem = l.readChat(r, path, now)
	}
	seen.End = l.chat.end
	var since time.Time
	if r.Turn.Open() && len(r.Requests) == 0 && !l.accounted(r) {
		// The file goes on saying that it waits until the next save, so any later hook outranks it.
		if l.chat.waits && !l.chat.saved.Before(r.Updated.Time()) {
			since = l.chat.saved
		}
		if runsCommand(r) {
			since, seen.Answered, seen.Again = l.withCommandLog(since, r, data, now)
		}
	}
	seen.Current = l.wait.observe(since, status.Permission, r.Updated)
	return seen
}

func (l *localReader) readChat(r hooks.Record, path string, now time.Time) error {
	err := l.chat.read(path)
	switch began := r.Turn.Active.Time(); {
	case errors.Is(err, fs.ErrNotExist) && now.Sub(r.Started.Time()) < longestSave:
		return nil
	case err == nil && now.Sub(l.chat.saved) < fileTimeLag:
		return nil // it may be empty or half written still
	case err == nil && !l.chat.known && !l.chat.cut && l.chat.saved.Sub(began) > fileTimeLag:
		err = errChanged
	}
	return problem(r, path, err, now)
}

// otherChats lists the records of the other chats in the same editor that have not ended their turn,
// or have had a hook since the given time.
func (l *localReader) otherChats(r hooks.Record, data string, since time.Time) (others []hooks.Record) {
	entries, _ := os.ReadDir(filepath.Dir(l.world.Records.Path(r.ID())))
	for _, entry := range entries {
		id, _ := hooks.IDOf(entry.Name())
		if !strings.HasPrefix(id, r.Agent+"-") || id == r.ID() {
			continue
		}
		other, err := l.world.Records.Read(id)
		path, otherData := l.world.chatPath(other)
		if err != nil || otherData != data || !proc.AliveIn(l.world.Processes, other.Process) {
			continue
		}
		var chat chatFile
		if other.Updated.Time().After(since) ||
			runsCommand(other) && (chat.read(path) != nil || chat.end.At.Before(other.Turn.Active.Time())) {
			others = append(others, other)
		}
	}
	return others
}

func runsCommand(r hooks.Record) bool {
	return slices.ContainsFunc(r.Calls, func(c hooks.Call) bool { return c.Tool == "run_in_terminal" })
}

// chatLink is for the Local engine. It must name a folder that is open, or it would open a window.
func chatLink(_ World, r hooks.Record, host editors.ChatHost) string {
	if host.Folder == "" || !r.Lapses || exists(copilotFolder(r.Home, r.Session)) {
		return ""
	}
	chat := "vscode-chat-session://local/" + base64.RawURLEncoding.EncodeToString([]byte(r.Session))
	link := url.URL{Scheme: host.Scheme, Host: "file", Path: filepath.ToSlash(host.Folder), RawQuery: "session=" + url.QueryEscape(chat)}
	return link.String()
}
