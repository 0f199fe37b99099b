#!/usr/bin/env bash
# Checks the last commit in a new Debian root that has only Go, git and make: `make run`, `make install`,
# the .deb that `make dist` left, and `make test`. Run it as root, from the project's top folder.
#
#     check-fresh-debian.sh ROOT [STEP...]      the steps are deb, run, install and test; by default all
#
# ROOT is made by debootstrap unless it exists. It borrows this machine's Go, with the module and
# build caches. Its mounts are private and end with the script.
set -euo pipefail

if [ -z "${TOKAY_OWN_MOUNTS-}" ]; then
	TOKAY_OWN_MOUNTS=1 exec unshare --mount --propagation private "$0" "$@"
fi
root=$(realpath -m "$1")
shift
[ $# != 0 ] || set -- deb run install test

# borrow FOLDER PLACE [ro]
borrow() {
	mkdir -p "$root$2"
	mount --bind -o "${3-rw}" "$1" "$root$2"
}

inside() {
	chroot "$root" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/go/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
		bash -euo pipefail -c "$1"
}

# exports PROGRAM symbolicates a case away from any checkout, and finds its names in the export.
exports() {
	rm -rf "$root/tmp/case"
	cp -R testdata/cases/dwarf5 "$root/tmp/case"
	inside "cd /tmp/case && $1 symbolicate profile.json --symbols symbols --strict -o named.json.gz && rm -r symbols
		$1 functions named.json.gz --no-symbols | grep ::"
}

if [ ! -e "$root/etc/debian_version" ]; then
	debootstrap --variant=minbase --include=git,make bookworm "$root"
	cp /etc/hosts "$root/etc"
fi
borrow /proc /proc
borrow /dev /dev
borrow "$(go env GOROOT)" /usr/local/go ro
go mod download
borrow "$(go env GOMODCACHE)" /root/go/pkg/mod
borrow "$(go env GOCACHE)" /root/.cache/go-build
rm -rf "$root/srv/tokay.git"
git clone --quiet --bare --no-hardlinks . "$root/srv/tokay.git"
inside 'rm -rf /root/tokay && git clone --quiet file:///srv/tokay.git /root/tokay'

for step; do
	echo "== $step"
	case $step in
	deb)
		cp dist/tokay_*.deb "$root/tmp/tokay.deb"
		inside 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends /tmp/tokay.deb >/dev/null'
		exports /usr/bin/tokay
		inside 'apt-get autopurge -qq -y tokay >/dev/null'
		;;
	install)
		inside 'make -C /root/tokay install PREFIX=/opt/tokay'
		exports /opt/tokay/bin/tokay
		;;
	*) inside "make -C /root/tokay $step" ;;
	esac
done
echo "All steps passed."
