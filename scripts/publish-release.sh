#!/usr/bin/env bash
# Usage: publish-release.sh DIRECTORY VERSION
# Publishes the tarballs of pack-release.js. A version that the registry already has is skipped, so that a rerun
# completes a partial publish.
set -euo pipefail
cd "$1"
version=$2
test -f "crosstopic-$version.tgz"
if [[ $version == *-* ]]; then tag=next; else tag=latest; fi

# The main package is last, so that nobody can install it before its binaries.
for tarball in crosstopic-{linux,darwin,win32}-*.tgz "crosstopic-$version.tgz"; do
  package=${tarball%"-$version.tgz"}
  if [[ $(npm view "$package@$version" version 2>/dev/null) == "$version" ]]; then
    echo "$package@$version is already published."
  else
    npm publish "./$tarball" --access public --tag "$tag"
  fi
done
