#!/usr/bin/env bash
# Builds the files of a release in dist. The Makefile runs it.
#
#     dist.sh [linux] [windows] [macos] [commands] [commands-SYSTEM-ARCH...]
set -euo pipefail
umask 022

here=$(dirname "$0")
dist=$PWD/dist
notices=$dist/tokay-$VERSION-licences.txt
arch=$(go env GOHOSTARCH)
scratch=$(mktemp -d)
resources=resources_windows_amd64.syso # the go tool links in what lies beside main.go
trap 'rm -rf "$scratch" "$resources"' EXIT

# compile OUT [LINKER FLAG]
compile() {
	go build -trimpath -tags "$RELEASE_TAGS" -ldflags "-s -w $RELEASE_LDFLAGS ${2-}" -o "$1" .
}

# with_manual NAME prints a new folder that holds the manual.
with_manual() {
	mkdir "$scratch/$1"
	cp -R LICENSE README.md docs "$scratch/$1"
	cp "$notices" "$scratch/$1/third-party-licences.txt"
	echo "$scratch/$1"
}

# pack NAME SYSTEM makes an archive of a folder that with_manual gave, in the form that the system opens by itself.
pack() {
	if [ "$2" = windows ]; then
		rm -f "$dist/$1.zip"
		(cd "$scratch" && zip -qr "$dist/$1.zip" "$1")
	else
		tar --owner=0 --group=0 -C "$scratch" -czf "$dist/$1.tar.gz" "$1"
	fi
}

deb() {
	local tree=$scratch/deb linked
	DESTDIR=$tree PREFIX=/usr "$here/install.sh" install "$1" >/dev/null
	cp -R README.md docs "$tree/usr/share/doc/tokay"
	cp "$notices" "$tree/usr/share/doc/tokay/third-party-licences.txt"
	mkdir "$tree/DEBIAN" "$scratch/debian"
	touch "$scratch/debian/control" # dpkg-shlibdeps runs nowhere else
	linked=$(cd "$scratch" && dpkg-shlibdeps -O "$1" | sed 's/^shlibs:Depends=//')
	# GLFW opens the libraries after the linked ones while it runs.
	cat >"$tree/DEBIAN/control" <<-EOF
		Package: tokay
		Version: $VERSION
		Architecture: $(dpkg --print-architecture)
		Maintainer: The Tokay authors
		Section: devel
		Priority: optional
		Installed-Size: $(du -sk "$tree/usr" | cut -f1)
		Depends: $linked, libxcursor1, libxi6, libxinerama1, libxrandr2, libxxf86vm1
		Recommends: desktop-file-utils, shared-mime-info
		Suggests: firefox-esr | firefox, libc6-dbg
		Description: viewer and symbolicator for profiles from Firefox, Chrome and perf
		 Tokay opens a profile at once, names its native frames in the background
		 from local or downloaded symbol files, and exports the result.
	EOF
	dpkg-deb --root-owner-group --build "$tree" "$dist" >/dev/null
}

linux() {
	local name=tokay-$VERSION-linux-$arch folder shell
	folder=$(with_manual "$name")
	CGO_ENABLED=1 compile "$folder/tokay"
	mkdir "$folder/completions"
	for shell in bash fish zsh; do
		"$folder/tokay" completion "$shell" >"$folder/completions/tokay.$shell"
	done
	pack "$name" linux
	if [ -e /etc/debian_version ]; then deb "$folder/tokay"; else echo "The .deb needs Debian or Ubuntu." >&2; fi
}

windows() {
	local name=tokay-$VERSION-windows-amd64 folder
	folder=$(with_manual "$name")
	sed "s/@VERSION@/$VERSION/; s/@NUMBERS@/${VERSION//./,},0/" "$here/tokay.rc" |
		x86_64-w64-mingw32-windres --output-format=coff --output="$resources"
	# GCC takes minutes longer than Clang over the OpenGL bindings. A windowed program gets no console on a double-click.
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC='clang-19 --target=x86_64-w64-mingw32' \
		compile "$folder/tokay.exe" '-H=windowsgui -extld=x86_64-w64-mingw32-gcc'
	pack "$name" windows
}

macos() {
	CGO_ENABLED=1 compile "$scratch/tokay"
	"$here/bundle.sh" "$scratch/tokay" "$scratch/Tokay.app" LICENSE "$notices"
	ditto -c -k --keepParent "$scratch/Tokay.app" "$dist/tokay-$VERSION-macos-$arch.zip"
}

# commands_for SYSTEM-ARCH
commands_for() (
	local name=tokay-commands-$VERSION-$1 folder
	folder=$(with_manual "$name")
	export CGO_ENABLED=0 GOOS=${1%-*} GOARCH=${1#*-}
	compile "$folder/tokay$(go env GOEXE)"
	pack "$name" "$GOOS"
)

commands() {
	local platform
	for platform in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 freebsd-amd64; do
		commands_for "$platform"
	done
}

if [ $# = 0 ]; then
	if [ "$(uname)" = Darwin ]; then set -- macos commands; else set -- linux windows commands; fi
fi
mkdir -p "$dist"
"$here/notices.sh" >"$notices"
for part; do
	echo "Building $part"
	case $part in
	linux) linux ;;
	windows) windows ;;
	macos) macos ;;
	commands) commands ;;
	commands-*) commands_for "${part#commands-}" ;;
	*)
		echo "No such part: $part" >&2
		exit 2
		;;
	esac
done
(cd "$dist" && shasum -a 256 tokay[-_]* | tee SHA256SUMS)
