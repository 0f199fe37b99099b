PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)

# Tests build without these tags, so that Fyne reports calls from the wrong thread.
RELEASE_TAGS := migrated_fynedo,no_metadata
RELEASE_LDFLAGS := -X tokay/app/cli.version=$(VERSION)

export PREFIX DESTDIR VERSION RELEASE_TAGS RELEASE_LDFLAGS
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: run build test test-windows test-arm64 lint api cross fuzz random-use bench install uninstall dist clean

run: build
	./tokay --demo

build:
	@scripts/install-packages.sh build
	@echo "Building; the first time takes a few minutes."
	CGO_ENABLED=1 go build -tags $(RELEASE_TAGS) -ldflags '$(RELEASE_LDFLAGS)' -o tokay .

# ui/desktop only starts Fyne's driver, which takes minutes to compile again for the race detector.
# Without GORACE, each command that a test starts would sleep for a second as it exits.
test:
	@scripts/install-packages.sh build test
	go test -timeout 30m ./...
	GORACE=atexit_sleep_ms=0 go test -timeout 30m -race $$(go list ./internal/... ./model/... ./symbolicate/... ./app/... ./ui/... | grep -vx tokay/ui/desktop)

# The tests under Wine and under qemu-user. For some packages: make test-windows PACKAGES='./app ./app/cli'
PACKAGES := ./...
test-windows test-arm64: test-%:
	@scripts/install-packages.sh $*
	scripts/other-system.sh $* go test -vet=off -timeout 60m $(PACKAGES)

lint:
	@scripts/install-packages.sh build lint
	@scripts/install-tools.sh golangci-lint ruff mypy
	go vet ./...
	golangci-lint run --allow-serial-runners ./...
	shellcheck .ci/run $$(git ls-files '*.sh')
	ruff check
	ruff format --check
	mypy

# Compares the exported Go names with those of each release.
api:
	@scripts/install-tools.sh apidiff
	scripts/check-api.sh

# Compiles the code that only Windows has, and vets that which only macOS has, as far as that needs no C compiler.
# The rest is the same as on Linux or Windows, and make dist compiles all of it for each system.
cross:
	CGO_ENABLED=0 GOOS=windows go build . ./ui/internal/filedialog ./ui/internal/pictureclip
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./app/desktop ./internal/tempfile
	python3 -c 'import plistlib, sys; plistlib.loads(sys.stdin.buffer.read())' <scripts/package/Info.plist

# Ten minutes for each family of parsers. For less: make fuzz FUZZ='elf profiles' FUZZ_SECONDS=60 FUZZ_WORKERS=1
fuzz:
	scripts/fuzz.sh $(FUZZ)

# Ten minutes of random clicks and keys. For others: make random-use RANDOM_USE='--seed 2 --minutes 1'
random-use:
	@scripts/install-packages.sh build random
	CGO_ENABLED=1 go build -race -o .tools/tokay-race .
	scripts/random-use/run.py .tools/tokay-race $(RANDOM_USE)

# For some rows or smaller inputs: make bench BENCH='open gzip --scale 0.1'
bench: build
	@scripts/install-packages.sh bench
	@scripts/install-tools.sh profiler-cli samply
	go mod download
	python3 scripts/bench $(BENCH)

# Under sudo, what the user has built is not built again as root.
install: $(if $(and $(SUDO_USER),$(wildcard tokay)),,build)
	scripts/package/install.sh install ./tokay

uninstall:
	scripts/package/install.sh uninstall

# For some of the files: make dist DIST='linux commands'
dist:
	@scripts/install-packages.sh build dist
	scripts/package/dist.sh $(DIST)

clean:
	rm -rf tokay dist
