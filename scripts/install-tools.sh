#!/usr/bin/env bash
# Installs under .tools those of the named development tools that are not on PATH.
# The Makefile puts .tools/bin on PATH.
#
#     install-tools.sh apidiff golangci-lint ruff mypy profiler-cli samply
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
mkdir -p "$tools/bin"
PATH=$tools/bin:$PATH

# from_conda PROGRAM PACKAGE
from_conda() {
	if ! command -v micromamba >/dev/null; then
		echo "Put $1 on PATH, or micromamba so that it can be installed." >&2
		exit 1
	fi
	micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "$2"
	ln -sf "../$1/bin/$1" "$tools/bin/$1"
}

for tool; do
	command -v "$tool" >/dev/null && continue
	echo "Installing $tool in .tools"
	case $tool in
	apidiff) GOBIN=$tools/bin go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f ;;
	golangci-lint) GOBIN=$tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2 ;;
	ruff) from_conda ruff ruff=0.16 ;;
	mypy) from_conda mypy mypy=2.3 ;;
	samply) from_conda samply samply=0.13.1 ;;
	profiler-cli)
		from_conda node nodejs=24
		PATH=$tools/node/bin:$PATH npm install --silent --global --prefix "$tools" @firefox-devtools/profiler-cli@0.10.0
		;;
	*)
		echo "No such tool: $tool" >&2
		exit 2
		;;
	esac
done
