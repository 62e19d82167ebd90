package remote

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// InstalledProgram is where Install puts agentlight, unless the remote names a path.
const InstalledProgram = "~/.local/bin/agentlight"

// maxProgram bounds a program that is taken from an archive.
const maxProgram = 256 << 20

var programNames = []string{"agentlight-hook", "agentlight"}

// Sources says where Install finds the programs.
type Sources struct {
	Program, Hook string // this machine's own
	// Archives are the files of `make dist` to choose from, for a host with another system or processor.
	Archives []string
}

// placeScript gets the folder as its argument, and an archive as its input. The programs replace the old ones only once
// the archive's last entry has come and they are seen to run. It is one line with no quote or backslash that a login shell would read.
const placeScript = `set -e; mkdir -p "$1"; new=$(mktemp -d "$1/.agentlight.XXXXXX"); clean() { rm -rf "$new"; }; trap clean EXIT; trap exit HUP PIPE TERM; ` +
	`tar -xmf - -C "$new"; test -f "$new/complete"; "$new/agentlight" version >/dev/null; ` +
	`mv -f "$new/agentlight-hook" "$new/agentlight" "$1"; "$1/agentlight" install </dev/null`

// Install copies the two programs to an ssh host and installs the hooks there. It returns what the host printed, safe to show.
func (r Remote) Install(ctx context.Context, from Sources) (report string, err error) {
	if path.Base(r.Program) != "agentlight" || strings.Contains(r.Program, `\`) {
		return "", fmt.Errorf("the path must end in /agentlight, as %s does", InstalledProgram)
	}
	kind, err := r.run(ctx, nil, "uname", "-sm")
	if err != nil {
		return "", fmt.Errorf("cannot tell which system it runs: %w", err)
	}
	programs, err := from.programsFor(kind[strings.LastIndexByte(kind, '\n')+1:])
	if err != nil {
		return "", err
	}
	var bundle bytes.Buffer
	archive := tar.NewWriter(&bundle)
	for _, name := range append(slices.Clone(programNames), "complete") {
		// A buffer does not fail.
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(programs[name]))})
		_, _ = archive.Write(programs[name])
	}
	_ = archive.Close()
	return r.run(ctx, bundle.Bytes(), "sh", "-c", "'"+placeScript+"'", "sh", path.Dir(r.Program))
}

// run runs one command on the host, through the user's master connection if a login of our own is refused.
func (r Remote) run(ctx context.Context, input []byte, words ...string) (output string, err error) {
	for _, shared := range []bool{false, true} {
		cmd, stdout, stderr := r.ssh(ctx, shared, words...), subprocess.Tail{Limit: 16 << 10}, subprocess.Tail{Limit: 4 << 10}
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(input), &stdout, &stderr
		err = subprocess.Run(cmd)
		var lines []string
		for line := range strings.Lines(strings.TrimSpace(stdout.String())) {
			lines = append(lines, text.Clean(line, 300))
		}
		if output = strings.Join(lines, "\n"); err == nil {
			return output, nil
		} else if err = r.diagnose(err, stderr.String(), false); !errors.Is(err, errRefused) {
			break
		}
	}
	return output, err
}

// programsFor takes what `uname -sm` prints.
func (s Sources) programsFor(kind string) (programs map[string][]byte, err error) {
	kernel, machine, _ := strings.Cut(kind, " ")
	system := map[string]string{"Linux": "linux", "Darwin": "darwin"}[kernel]
	processor := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64"}[machine]
	if system == "" || processor == "" {
		return nil, fmt.Errorf("it runs %q, and only Linux and macOS on x86-64 or ARM64 can be set up from here; install agentlight there by hand", kind)
	}
	programs = map[string][]byte{}
	if system == runtime.GOOS && processor == runtime.GOARCH {
		var failures [2]error
		programs["agentlight"], failures[0] = os.ReadFile(s.Program)
		programs["agentlight-hook"], failures[1] = os.ReadFile(s.Hook)
		return programs, errors.Join(failures[:]...)
	}
	pattern, read := "agentlight-*-linux-"+processor+".tar.gz", readTar
	if system == "darwin" {
		pattern, read = "agentlight-*-macos*.zip", readZip
	}
	matches := slices.DeleteFunc(slices.Clone(s.Archives), func(file string) bool {
		fits, _ := filepath.Match(pattern, filepath.Base(file))
		return !fits
	})
	if len(matches) != 1 {
		return nil, fmt.Errorf("it runs %s, so it needs one archive %s, and %d were found; build it with `make dist`, and name it with --archive", kind, pattern, len(matches))
	}
	err = read(matches[0], func(name string, content io.Reader) (err error) {
		if folder, base := path.Base(path.Dir(name)), path.Base(name); slices.Contains(programNames, base) && (folder == "bin" || folder == "MacOS") {
			programs[base], err = io.ReadAll(io.LimitReader(content, maxProgram))
		}
		return err
	})
	if err == nil && len(programs) < len(programNames) {
		err = errors.New("it does not hold both programs")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", matches[0], err)
	}
	return programs, nil
}

func readTar(file string, take func(name string, content io.Reader) error) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	unpacked, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unpacked); err == nil; {
		var header *tar.Header
		if header, err = archive.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = take(header.Name, archive)
		}
	}
	return err
}

func readZip(file string, take func(name string, content io.Reader) error) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err == nil {
			err = errors.Join(take(entry.Name, content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
