#!/usr/bin/env bash
# What `cmake --install` copies, and what the Debian package holds, works by itself: moved
# elsewhere, in another folder, for an ordinary user.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

build=$(realpath "$(dirname "$IBTWIN")/..")
checkout=$(realpath "$IBTWIN_FIXTURES/../..")

# Installing rewrites the list that a real installation is removed by.
manifest=$build/install_manifest.txt
[[ ! -e $manifest ]] || mv "$manifest" manifest
trap 'rm -f "$manifest"; [[ ! -e $scratch/manifest ]] || mv "$scratch/manifest" "$manifest"
    rm -rf "$scratch"' EXIT

umask 022
chmod 755 "$scratch"
mkdir -m 777 elsewhere
as_user=()
((EUID != 0)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# works PREFIX
works() {
    local user=("${as_user[@]}" env -i -C elsewhere "PATH=$scratch/$1/bin:/usr/bin:/bin")
    exits 0 "${user[@]}" ibtwin run alpha-1
    says out "PASS WITH CONDITIONS, 82/100"
    exits 0 "${user[@]}" ibtwin exec alpha-1 -- ibstat
    says out "State: Active"
    exits 0 "${user[@]}" ibtwin exec dark -- printenv LD_PRELOAD
    same "$(cat out)" "$(realpath "$1/lib/ibtwin/libibtwin-umad.so")"
    exits 0 "${user[@]}" man ibtwin
    says out "ibtwin exec alpha-1 -- ibstat"
    cmp "$1/share/bash-completion/completions/ibtwin" "$checkout/cli/help/completion.bash"
    diff -r "$1/share/doc/ibtwin/docs" "$checkout/docs"
    diff -r "$1/share/ibtwin/schemas" "$checkout/docs/schemas"
    same "$(grep -rlF -e "$checkout/" -e "$build" "$1")" ""
}

DESTDIR=$scratch/staged cmake --install "$build" --prefix /opt/ibtwin >/dev/null
mv staged/opt/ibtwin moved
works moved

exits 0 cpack --config "$build/CPackConfig.cmake" -B packed
dpkg-deb --extract packed/ibtwin_*.deb unpacked
works unpacked/usr
same "$(cd unpacked/usr && find . | sort)" "$(cd moved && find . | sort)"

# It depends on the package of each library that is linked or loaded, and on that of ibstat.
depends=$(dpkg-deb --field packed/ibtwin_*.deb Depends | sed -E 's/ \([^)]*\)//g; s/, /\n/g')
libraries=$(strings unpacked/usr/{bin,lib/ibtwin}/* | grep -xE 'lib[a-z0-9+._-]+\.so\.[0-9.]+' | sort -u)
[[ $libraries == *libcurl* && $libraries == *libibmad* ]] || fail "libraries were missed: $libraries"
for file in $libraries ibstat; do
    dpkg-query --search "*/$file" | cut -d: -f1 | grep -qxF "$depends" ||
        fail "the package does not depend on what has $file"
done

# CPack runs ldconfig for any library in a folder of /usr/lib, which does no harm.
exits 0 lintian --allow-root --fail-on error,warning --suppress-tags maintscript-calls-ldconfig \
    packed/ibtwin_*.deb
