#!/usr/bin/env bash
# Installs the missing system packages of the given groups of packages.txt, and says which.
#
#     install-packages.sh build test
set -euo pipefail

table=$(dirname "$0")/packages.txt
groups=" $* "

# Prints the wanted packages under the names in one column of the table.
wanted() {
	awk -v groups="$groups" -v column="$1" \
		'index(groups, " " $1 " ") && $column != "-" && !seen[$column]++ { print $column }' "$table"
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has_apt() { [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -cx installed)" != 0 ]; }
has_dnf() { rpm -q --whatprovides "$1" >/dev/null; }
has_pacman() { pacman -T "$1" >/dev/null; }

add_apt() {
	as_root apt-get update -qq || echo "Going on with the package lists as they are." >&2
	local package offered=()
	for package; do
		if apt-cache policy "$package" | grep '^ *Candidate: [0-9]' >/dev/null; then
			offered+=("$package")
		else
			echo "This system does not offer $package; going on without it." >&2
		fi
	done
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${offered[@]}"
}
add_dnf() { as_root dnf install -y "$@"; }
add_pacman() { as_root pacman -S --needed --noconfirm "$@"; }

if [ "$(uname)" != Linux ]; then
	exit 0 # macOS and Windows need a C compiler and nothing else
elif command -v apt-get >/dev/null; then
	manager=apt column=2
elif command -v dnf >/dev/null; then
	manager=dnf column=3
elif command -v pacman >/dev/null; then
	manager=pacman column=4
else
	echo "Found none of apt, dnf and pacman. If the next step fails, install the equivalents of: $(wanted 2 | xargs)" >&2
	exit 0
fi

export LC_ALL=C
missing=()
for package in $(wanted "$column"); do
	"has_$manager" "$package" || missing+=("$package")
done
if [ "${#missing[@]}" != 0 ]; then
	echo "Installing with $manager: ${missing[*]}"
	"add_$manager" "${missing[@]}"
fi
