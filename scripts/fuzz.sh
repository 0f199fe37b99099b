#!/usr/bin/env bash
# Runs the fuzz targets of some parser families, or of all. A family's time is shared equally by its targets.
#
#     [FUZZ_SECONDS=600] [FUZZ_WORKERS=N] fuzz.sh [FAMILY...]
#
# Go saves a failing input under the package's testdata/fuzz, where `go test` runs it from then on.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${FUZZ_SECONDS:-600}
workers=${FUZZ_WORKERS:-$(getconf _NPROCESSORS_ONLN)}
all_families=(profiles stored elf pe-macho symbols maps)
export CGO_ENABLED=0

# Prints the family of a package. Every package has one, so a new target needs no entry here.
family_of() {
	case $1 in
	./model/export | ./model/internal/rawjson | ./model/internal/redact) echo stored ;;
	./model/analysis*) echo stored ;;
	./model* | ./internal/model*) echo profiles ;;
	./symbolicate/internal/elf | ./symbolicate/internal/dwarf) echo elf ;;
	./symbolicate/internal/pe | ./symbolicate/internal/pdb | ./symbolicate/internal/msvc) echo pe-macho ;;
	./symbolicate/internal/macho) echo pe-macho ;;
	./symbolicate*) echo symbols ;;
	./internal/symbolicate*) echo maps ;;
	*) echo stored ;;
	esac
}

# Prints "PACKAGE TARGET" for each target of a family.
targets_of() {
	local file declaration package
	grep -roE --include='*_test.go' --exclude-dir='.?*' '^func Fuzz[A-Za-z0-9_]*' . | sort |
		while IFS=: read -r file declaration; do
			package=$(dirname "$file")
			if [ "$(family_of "$package")" = "$1" ]; then
				echo "$package ${declaration#func }"
			fi
		done
}

# fuzz PACKAGE TARGET SECONDS prints the number of runs, and all of Go's output if the target fails.
fuzz() {
	local output status=0 runs
	# By default Go spends up to a minute on shrinking each input that reaches new code, and tries nothing
	# else meanwhile. A few such inputs would use up a target's whole share.
	output=$(go test "$1" -run '^$' -fuzz "^$2\$" -fuzztime "$3s" -fuzzminimizetime 20x -parallel "$workers" 2>&1) ||
		status=$?
	runs=$(sed -n 's/.* execs: \([0-9]*\) .*/\1/p' <<<"$output" | tail -n 1)
	printf '%-34s %-26s %4d s %10d runs\n' "$1" "$2" "$3" "${runs:-0}"
	if [ "$status" != 0 ]; then
		grep -v '^fuzz: elapsed' <<<"$output"
	fi
	return "$status"
}

if [ $# = 0 ]; then
	set -- "${all_families[@]}"
fi
for family; do
	if [ -z "$(targets_of "$family")" ]; then
		echo "There is no family '$family'. The families are: ${all_families[*]}" >&2
		exit 2
	fi
done

failed=0
for family; do
	echo "== $family"
	targets=$(targets_of "$family")
	count=$(wc -l <<<"$targets")
	share=$(((seconds + count - 1) / count))
	while read -r package target; do
		fuzz "$package" "$target" "$share" </dev/null || failed=1
	done <<<"$targets"
done
exit "$failed"
