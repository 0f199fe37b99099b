#!/usr/bin/env bash
# Prints the licences of Go and of every module that is built into Tokay on some system.
# Most of them ask that their text goes with each copy of the program.
set -euo pipefail

# Prints "PATH VERSION FOLDER" for each module.
modules() {
	local system format='{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}'
	for system in darwin freebsd linux windows; do
		CGO_ENABLED=1 GOOS=$system go list -deps -f "$format" .
	done | sort -u
}

# licence_files FOLDER lists those of a module, and those of the fonts and code that it has taken from others.
licence_files() {
	(cd "$1" && find . -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \)) |
		grep -vE '/(testdata|cmd)/|\.(go|sh|ya?ml)$' | sort
}

heading() { printf '\n\n======== %s\n\n' "$*"; }

echo "Tokay contains the following software, each part under its own licence."
echo "The source of each module is published at the address in its name."
heading "The Go standard library"
cat "$(go env GOROOT)/LICENSE"

listed=$(modules)
while read -r path version folder; do
	files=$(licence_files "$folder") || {
		echo "$path has no licence file." >&2
		exit 1
	}
	while read -r file; do
		heading "$path $version: ${file#./}"
		cat "$folder/$file"
	done <<<"$files"
done <<<"$listed"
