# Included by the Makefile. docs/development/releasing.md describes the results.

PREFIX ?= /usr/local
DIST   ?= dist
# The targets of `make dist`. A Mac adds its own, which needs Apple's compiler.
SYSTEMS ?= linux-amd64 linux-arm64 windows-amd64 windows-arm64 $(if $(filter darwin,$(GOOS)),macos-universal)
# Where the files of `make dist` will be served. With it come a Homebrew formula and a Scoop manifest.
BASE_URL ?=

PACKAGING          := assets/packaging
EXTRAS             := .cache/extras
NFPM_VERSION       := 2.45.2
WINRES_VERSION     := 0.3.3
ACTIONLINT_VERSION := 1.7.12
NFPM               := $(TOOLS)/nfpm-$(NFPM_VERSION)/nfpm
WINRES             := $(TOOLS)/go-winres-$(WINRES_VERSION)/go-winres
ACTIONLINT         := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint

.PHONY: install uninstall extras dist dist-check lint-workflows

install: build extras
	sh $(PACKAGING)/lay-out.sh bin '$(EXTRAS)' "$(DESTDIR)$(PREFIX)"
	@echo 'Installed. With its bin folder on your PATH, `agentlight setup` does the rest.'
ifeq ($(GOOS)$(DESTDIR),darwin)
	@prefix='$(PREFIX)'; case $$prefix in \~/*) prefix=$$HOME$${prefix#?} ;; esac; \
		[ "$$(id -u)" = 0 ] || open "$$prefix/libexec/agentlight.app" || true
endif

# Only the programs: the hooks go with `agentlight uninstall`.
uninstall:
	sh $(PACKAGING)/take-out.sh "$(DESTDIR)$(PREFIX)"

# Completions and man pages, from the commands themselves.
extras:
	rm -rf '$(EXTRAS)'
	CGO_ENABLED=$(TRAY_CGO) go run -trimpath -tags manual -ldflags '$(LDFLAGS)' ./cmd/agentlight manual '$(EXTRAS)'

dist: extras $(if $(filter linux-%,$(SYSTEMS)),$(NFPM)) $(if $(filter windows-%,$(SYSTEMS)),$(WINRES))
	VERSION='$(VERSION)' LDFLAGS='$(LDFLAGS)' EXTRAS='$(EXTRAS)' NFPM='$(NFPM)' WINRES='$(WINRES)' sh $(PACKAGING)/dist.sh '$(DIST)' $(SYSTEMS)
	$(if $(BASE_URL),sh $(PACKAGING)/manifests.sh '$(DIST)' '$(BASE_URL)',@echo 'BASE_URL=https://... would add a Homebrew formula and a Scoop manifest.')

# Tries `make install` and the files of `make dist` in scratch folders. For Debian.
dist-check: build
	sh $(PACKAGING)/check.sh '$(DIST)'

lint-workflows: $(ACTIONLINT)
	'$(ACTIONLINT)' .github/workflows/*.yml

$(NFPM):
	GOBIN='$(@D)' go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v$(NFPM_VERSION)

$(WINRES):
	GOBIN='$(@D)' go install github.com/tc-hib/go-winres@v$(WINRES_VERSION)

$(ACTIONLINT):
	GOBIN='$(@D)' go install github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)
