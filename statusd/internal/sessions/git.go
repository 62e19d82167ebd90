package sessions

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"agentlight/internal/files"
	"agentlight/internal/stall"
	"agentlight/internal/text"
	"agentlight/statusd/internal/resolve"
)

// repository is what git's files say of a folder. It is zero outside any.
type repository struct {
	name, branch string
	head         string // the file that changes with the branch
	worktree     string // the top folder, if it is a linked worktree
}

// followRepository describes the repository of an entry's folder, and watches it for a change
// of branch. While the folder does not answer, what was last read stands.
func (t *Table) followRepository(e *entry, folder string) resolve.Repository {
	if folder = filepath.Clean(folder); folder != e.folder {
		e.repositoryRead.abandon()
		e.folder, e.repository, e.repositoryKnown = folder, repository{}, false
	}
	repos := t.repos
	if repo, known := repos.known(folder); known && e.repositoryRead.call == nil {
		e.repository, e.repositoryKnown = repo, true
	} else if repo, ok := e.repositoryRead.advance(t, folder, func() repository { return repos.read(folder) }, t.newsFor(e)); ok {
		e.repository, e.repositoryKnown = repo, true
	}
	var head []string
	if e.repository.head != "" {
		head = []string{e.repository.head}
	}
	t.watchFor(e, &e.head, head)
	return resolve.Repository{Name: e.repository.name, Branch: e.repository.branch, IsWorktree: e.repository.worktree == folder}
}

// repositories holds what has been read, since many sessions share a folder or its parents. It is safe for concurrent use.
type repositories struct{ byFolder sync.Map }

func (r *repositories) known(dir string) (repository, bool) {
	value, known := r.byFolder.Load(dir)
	repo, _ := value.(repository)
	return repo, known || !filepath.IsAbs(dir)
}

func (r *repositories) read(dir string) repository {
	repo, known := r.known(dir)
	if known {
		return repo
	}
	repo = readRepository(dir)
	if parent := filepath.Dir(dir); repo.head == "" && parent != dir {
		repo = r.read(parent)
	}
	r.byFolder.Store(dir, repo)
	return repo
}

// readRepository reads the repository whose top folder is top.
func readRepository(top string) repository {
	const maxName = 80
	gitDir, repo := filepath.Join(top, ".git"), repository{name: filepath.Base(top)}
	info, err := os.Stat(stall.Reach(gitDir))
	if err != nil {
		return repository{}
	}
	if !info.IsDir() { // a worktree or a submodule
		gitDir = pathFrom(top, strings.TrimPrefix(firstLine(gitDir), "gitdir: "))
		if common := firstLine(filepath.Join(gitDir, "commondir")); common != "" {
			repo.name, repo.worktree = repositoryName(pathFrom(gitDir, common)), top
		}
	}
	repo.head = filepath.Join(gitDir, "HEAD")
	head := firstLine(repo.head)
	switch branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/"); {
	case head == "":
		return repository{}
	case onBranch && branch != ".invalid": // the reftable format keeps the branch elsewhere
		repo.branch = text.Clean(branch, maxName)
	case len(head) >= 40 && strings.Trim(head, "0123456789abcdef") == "":
		repo.branch = head[:7]
	}
	repo.name = text.Clean(repo.name, maxName)
	return repo
}

// repositoryName names api/.git, api/.bare and api.git alike.
func repositoryName(gitDir string) string {
	if strings.HasPrefix(filepath.Base(gitDir), ".") {
		gitDir = filepath.Dir(gitDir)
	}
	return strings.TrimSuffix(filepath.Base(gitDir), ".git")
}

func firstLine(path string) string {
	data, _ := files.Read(stall.Reach(path), 4096)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

func pathFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
