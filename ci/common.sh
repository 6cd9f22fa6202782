# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this file use its lists
# What the scripts beside it share. They run from the top of the checkout.

BUILD_PACKAGES=(
    cmake ninja-build gcc g++ pkg-config libboost-dev libcsv-dev libfyaml-dev
    libglib2.0-dev libgsl-dev libibmad-dev libibnetdisc-dev libibumad-dev libigraph-dev
    libjansson-dev liblz4-dev libarchive-dev libxml2-dev libsimgrid-dev nettle-dev
    libcurl4-openssl-dev libmicrohttpd-dev zlib1g-dev libsqlite3-dev libgraphviz-dev infiniband-diags
)
PACKAGING_PACKAGES=(dpkg-dev file)

# install PACKAGE...: asks apt, through sudo if need be, only for those that are missing.
install() {
    local missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# unpack PACKAGE PROGRAM FOLDER: one program of a package whose service is not wanted.
unpack() {
    local scratch as_root=()
    ! command -v "$2" >/dev/null && [[ ! -x $3/$2 ]] || return 0
    ((EUID == 0)) || as_root=(sudo)
    apt-cache show "$1" &>/dev/null || "${as_root[@]}" apt-get update -qq >&2
    scratch=$(mktemp -d)
    (cd "$scratch" && apt-get download -qq "$1" >&2)
    mkdir -p "$3"
    dpkg-deb --fsys-tarfile "$scratch"/*.deb | tar -x -C "$3" --strip-components 3 "./usr/bin/$2"
    rm -r "$scratch"
}

# configure FOLDER CMAKE-OPTION...
configure() {
    local folder=$1 generator=()
    shift
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S . -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
}

# run_tests FOLDER CTEST-OPTION...
run_tests() {
    PATH=$PATH:$PWD/build/tools ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure \
        --no-tests=error "${@:2}"
}

# Builds what is installed, and none of the tests.
build_program() {
    configure build
    cmake --build build --target ibtwin man-page >&2
}
