#!/usr/bin/env bash
# Runs a command with Go set up for another system, whose programs this Linux machine then runs.
#
#     other-system.sh windows go test ./app    # under Wine
#     other-system.sh arm64 go run . --demo    # under qemu-user
#
# The command finds the program that runs such a binary in TOKAY_TEST_EMULATOR.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
GOFLAGS=$(go env GOFLAGS)
export CGO_ENABLED=0 GOFLAGS

# Makes the folder that stands for a Windows machine. Its last step writes the library.
make_wine_prefix() {
	wineboot --init
	wine winecfg -v win10
	# With this driver, windows open without a display.
	wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f
	# Go takes its random numbers from a library that Wine 8 lacks.
	x86_64-w64-mingw32-gcc -shared -x c - -o "$random_library" -ladvapi32 <<-'EOF'
		char SystemFunction036(void *buffer, long size);
		int ProcessPrng(void *buffer, long long size) { return SystemFunction036(buffer, size); }
	EOF
	wineserver --kill
	wineserver --wait
}

# Wine 8 lacks the call with which Go deletes a folder's files, so t.TempDir would fail every test. Go has a
# fallback, and this file turns it on. It joins the testing package, so that little is compiled twice.
write_overlay() {
	cat >"$WINEPREFIX/fallback.go.txt" <<-'EOF'
		package testing

		import "internal/syscall/windows"

		func init() { windows.TestDeleteatFallback = true }
	EOF
	printf '{"Replace": {"%s": "%s"}}\n' "$(go env GOROOT)/src/testing/fallback.go" "$WINEPREFIX/fallback.go.txt"
}

start_wine() {
	export WINEPREFIX=$tools/wine WINEDEBUG=-all LC_ALL=C.UTF-8
	# Wine would otherwise offer to download .NET and a browser, and add to this desktop's menus.
	export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
	unset DISPLAY WAYLAND_DISPLAY
	random_library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
	mkdir -p "$WINEPREFIX"
	if [ ! -e "$random_library" ]; then
		make_wine_prefix </dev/null >&2
	fi
	write_overlay >"$WINEPREFIX/overlay.json"
	GOFLAGS+=" '-overlay=$WINEPREFIX/overlay.json'"

	# Wine's services start now and stay. Started by a test, they would hold its output open.
	trap 'wineserver --kill; wineserver --wait' EXIT
	wineserver --persistent
	wine cmd /c exit </dev/null >/dev/null 2>&1
}

case ${1-} in
windows)
	start_wine
	export GOOS=windows GOARCH=amd64 TOKAY_TEST_EMULATOR=wine
	;;
arm64)
	export GOOS=linux GOARCH=arm64 TOKAY_TEST_EMULATOR=qemu-aarch64
	;;
*)
	echo "usage: $0 windows|arm64 COMMAND..." >&2
	exit 2
	;;
esac
GOFLAGS+=" -exec=$TOKAY_TEST_EMULATOR"
"${@:2}"
