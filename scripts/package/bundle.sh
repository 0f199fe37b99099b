#!/usr/bin/env bash
# Wraps a macOS build in a bundle that declares the file types. Needs macOS.
#
#     bundle.sh PROGRAM Tokay.app [RESOURCE...]
set -euo pipefail

contents=$2/Contents
mkdir -p "$contents/MacOS" "$contents/Resources"
cp "$1" "$contents/MacOS/tokay"
for resource in "${@:3}"; do
	cp "$resource" "$contents/Resources"
done
sed "s/@VERSION@/$VERSION/" "$(dirname "$0")/Info.plist" >"$contents/Info.plist"
sips --setProperty format icns assets/icon.png --out "$contents/Resources/tokay.icns" >/dev/null
# Apple's own processors run only signed code; "-" signs without a certificate.
codesign --force --sign - "$2"
