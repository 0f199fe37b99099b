#!/usr/bin/env bash
# Fails if a program that uses the exported Go names of any release would stop compiling.
#
#     check-api.sh            compares the code with each release
#     check-api.sh VERSION    records the present names as those of a new release
set -euo pipefail
# At the top of the repository, apidiff would take the module's name for that of the built program.
cd "$(dirname "$0")/../internal/release"

releases=testdata
# This leaves out ui/desktop, whose one function is pinned by internal/release/desktop_test.go.
export CGO_ENABLED=0

# Runs apidiff without its notes on the internal packages that it ignores.
quiet_apidiff() {
	{ apidiff -m "$@" 2>&1 >&3 | sed '/^Ignoring internal package/d' >&2; } 3>&1
}

if [ $# = 1 ]; then
	mkdir -p "$releases/$1"
	# Without -trimpath, the record would hold the paths of this machine.
	GOFLAGS=-trimpath quiet_apidiff -w "$releases/$1/api.zip" tokay
	exit
fi

for record in "$releases"/*/api.zip; do
	# apidiff exits with 0 whatever it finds.
	report=$(quiet_apidiff -incompatible "$record" tokay)
	changes=$(grep -vxFf "$releases/moved-types.txt" <<<"$report" || true)
	if [ -n "$changes" ]; then
		printf 'These changes break programs written against %s:\n%s\n' "$(basename "$(dirname "$record")")" "$changes" >&2
		exit 1
	fi
done
