#!/usr/bin/env bash
# Puts Tokay under $DESTDIR$PREFIX for every user, or takes it away. The Makefile runs it.
#
#     install.sh install PROGRAM
#     install.sh uninstall
set -euo pipefail
umask 022

action=$1 program=${2-}
root=${DESTDIR-}$PREFIX

# place PATH COMMAND... makes a file of what the command prints.
place() {
	local path=$root/$1
	shift
	rm -f "$path" # a running program cannot be written over
	if [ "$action" = install ]; then
		mkdir -p "$(dirname "$path")"
		"$@" >"$path"
		echo "Installed $path"
	fi
}

# The entry names the program in full, since $PREFIX/bin may not be on the desktop's PATH.
desktop_entry() {
	local word=$PREFIX/bin/tokay
	[[ $word != *[^A-Za-z0-9_+./-]* ]] || word=\"$word\"
	WORD=$word awk '/^Exec=/ { $0 = "Exec=" ENVIRON["WORD"] " %F" } 1' assets/desktop/tokay.desktop
}

refresh() {
	if command -v "$1" >/dev/null; then
		"$@"
	else
		echo "$1 is missing, so a double-click may not find Tokay." >&2
	fi
}

for_freedesktop() {
	place bin/tokay cat "$program"
	[ "$action" != install ] || chmod 755 "$root/bin/tokay"
	place share/applications/tokay.desktop desktop_entry
	place share/mime/packages/tokay.xml cat assets/desktop/tokay.xml
	place share/icons/hicolor/512x512/apps/tokay.png cat assets/icon.png
	place share/icons/hicolor/scalable/apps/tokay.svg cat assets/icon.svg
	# A staged tree gets its indexes from the package manager.
	if [ -z "${DESTDIR-}" ] && [ -d "$root/share/mime/packages" ]; then
		touch "$root/share/icons/hicolor"
		refresh update-mime-database "$root/share/mime"
		refresh update-desktop-database "$root/share/applications"
	fi
}

for_macos() {
	local bundle=/Applications/Tokay.app
	rm -rf "${DESTDIR-}$bundle" "$root/bin/tokay"
	if [ "$action" = install ]; then
		"$(dirname "$0")/bundle.sh" "$program" "${DESTDIR-}$bundle"
		mkdir -p "$root/bin"
		ln -s "$bundle/Contents/MacOS/tokay" "$root/bin/tokay"
	fi
}

if [ "$(uname)" = Darwin ]; then for_macos; else for_freedesktop; fi
place share/bash-completion/completions/tokay "$program" completion bash
place share/fish/vendor_completions.d/tokay.fish "$program" completion fish
# Debian's zsh looks in another folder than the others do.
zsh_folder=site-functions
[ "$PREFIX" != /usr ] || [ ! -e /etc/debian_version ] || zsh_folder=vendor-completions
place "share/zsh/$zsh_folder/_tokay" "$program" completion zsh
place share/doc/tokay/copyright cat LICENSE
