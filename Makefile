# `make run` starts agentlight and `make test` tests it. docs/development/testing.md has the rest.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
GOOS    ?= $(shell go env GOOS)
EXE     := $(if $(filter windows,$(GOOS)),.exe)
LDFLAGS := -s -w -X agentlight/cmd/agentlight/internal/cli.release=$(VERSION)
# The macOS tray is the only part that needs a C compiler.
TRAY_CGO := $(if $(filter darwin,$(GOOS)),1,0)

# RUN picks tests, benchmarks or fuzz targets by regular expression.
RUN      ?= .
FUZZTIME ?= 10s
PARALLEL ?= 3
GOTEST   := go test -trimpath
SCRATCH  := -exec "sh '$(CURDIR)/test/scratch.sh'"

LINT_VERSION := 2.15.0
TOOLS        ?= $(CURDIR)/.cache/tools
LINT         := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint

.PHONY: build run test lint lint-js vet e2e e2e-agents e2e-wine e2e-editors e2e-desktops e2e-appkit bench fuzz docs clean

build:
	CGO_ENABLED=$(TRAY_CGO) go build -trimpath -ldflags '$(LDFLAGS)' -o bin/agentlight$(EXE) ./cmd/agentlight
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' -o bin/agentlight-hook$(EXE) ./cmd/agentlight-hook
ifeq ($(GOOS),windows)
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS) -H=windowsgui' -o bin/agentlight-tray.exe ./cmd/agentlight
else ifeq ($(GOOS),darwin)
	sh assets/packaging/bundle.sh bin '$(VERSION)' bin/agentlight.app || \
		echo 'agentlight.app could not be made, so the plain program is used: its notifications take no click.' >&2
endif

# With no command, agentlight sets itself up the first time, and after that starts the tray.
run: build
	@if [ -d bin/agentlight.app ]; then bin/agentlight.app/Contents/MacOS/agentlight; else bin/agentlight$(EXE); fi

# RACE=1 adds the race detector, which needs a C compiler. By default it would
# also make each test binary, and each copy that one starts, sleep a second at exit.
test:
	$(if $(RACE),CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(GOTEST) -race,CGO_ENABLED=$(TRAY_CGO) $(GOTEST)) $(SCRATCH) -run '$(RUN)' ./...

lint: vet
	@unformatted=$$(gofmt -l $$(find . -mindepth 1 -maxdepth 1 -type d ! -name '.*')); \
		[ -z "$$unformatted" ] || { echo "gofmt would change:" $$unformatted; exit 1; }
	@$(MAKE) --no-print-directory '$(LINT)'
	CGO_ENABLED=$(TRAY_CGO) GOFLAGS="$$GOFLAGS -trimpath" '$(LINT)' run

lint-js:
	sh .ci/lint-js '$(TOOLS)/js'

vet:
	CGO_ENABLED=0 GOOS=linux go vet -trimpath -tags 'e2e bench agents wine appkit editors desktops' ./...
	CGO_ENABLED=0 GOOS=windows go vet -trimpath ./...
	sh .ci/vet-darwin

# A copy of the right version on PATH saves building one.
$(LINT):
	mkdir -p '$(@D)'
	if [ "$$(golangci-lint version --short 2>/dev/null)" = $(LINT_VERSION) ]; then \
		cp "$$(command -v golangci-lint)" '$@'; \
	else \
		GOBIN='$(@D)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); \
	fi

# The rig gives these their scratch homes and namespaces.
e2e:
	CGO_ENABLED=0 $(GOTEST) -tags e2e -count 1 -v -timeout 40m -parallel $(PARALLEL) -run '$(RUN)' ./test/e2e

e2e-agents:
	CGO_ENABLED=0 $(GOTEST) -tags 'e2e agents' -count 1 -v -timeout 60m -parallel $(PARALLEL) -run '$(if $(filter .,$(RUN)),^TestScenarios$$,$(RUN))' ./test/e2e

e2e-desktops:
	sh .ci/install-packages $$(grep -v '^#' .ci/packages-desktops.txt)
	CGO_ENABLED=0 $(GOTEST) -tags 'e2e desktops' -count 1 -v -timeout 30m -run '$(if $(filter .,$(RUN)),^TestDesktop,$(RUN))' ./test/e2e

e2e-wine:
	CGO_ENABLED=0 $(GOTEST) -tags 'e2e wine' -count 1 -v -timeout 20m -run '$(if $(filter .,$(RUN)),Wine,$(RUN))' ./test/e2e

e2e-editors:
	.ci/install-editors
	CGO_ENABLED=0 $(GOTEST) -tags 'e2e editors' -count 1 -v -timeout 30m -run '$(if $(filter .,$(RUN)),VSCode,$(RUN))' ./test/e2e

e2e-appkit:
	sh .ci/install-packages libgnustep-gui-dev gnustep-back0.29-cairo gobjc
	CGO_ENABLED=0 $(GOTEST) -tags 'e2e appkit' -count 1 -v -timeout 15m -run '$(if $(filter .,$(RUN)),AppKit,$(RUN))' ./test/e2e

# SHORT=1 tries the benchmarks at a fraction of their size.
bench:
	CGO_ENABLED=0 $(GOTEST) -tags bench -timeout 40m -run '^$$' -bench '$(RUN)' $(if $(SHORT),-short) ./test/bench
	CGO_ENABLED=0 $(GOTEST) $(SCRATCH) -p 1 -run '^$$' -bench '$(if $(filter .,$(RUN)),TwoThousandLineDiff,$(RUN))' ./statusd/internal/cards ./tray/internal/popin

# Go fuzzes one target at a time.
fuzz:
	@grep -rE --include '*_test.go' --exclude-dir '.?*' -o '^func Fuzz[A-Za-z0-9_]*' . | sed 's|/[^/]*:func | |' | grep -E '$(RUN)' | \
		while read -r package target; do \
			echo "$$package $$target"; \
			$(GOTEST) $(SCRATCH) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "$$package" || exit 1; \
		done

# Rewrites the parts of the manual that are generated from the code.
docs:
	CGO_ENABLED=$(TRAY_CGO) $(GOTEST) $(SCRATCH) -p 1 -count 1 -run '^TestManualLists' ./cmd/agentlight/internal/cli ./statusd ./test/manual -rewrite-manual

clean:
	rm -rf bin dist .cache

-include assets/packaging/packaging.mk
