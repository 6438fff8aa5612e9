#!/usr/bin/env bash
# usage: portable.sh PACKAGE...   Builds with gcc, with clang and for aarch64, and compares their signatures.
# The packages are the libraries to fetch for aarch64. `./run portable` passes them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
arm=$PWD/build-arm64-root

# sign NAME [EMULATOR...]
sign() {
    cmake -S . -B "build-$1" -G Ninja -DTENBIN_TESTS=OFF -DTENBIN_DASHBOARD=OFF "${options[@]}" >/dev/null
    cmake --build "build-$1" >/dev/null
    /usr/bin/python3 -B tests/release/signature.py "${@:2}" "build-$1/tenbin"
}

if [[ ! -d $arm ]]; then
    mmdebstrap --variant=extract --arch=arm64 --include="$*" bookworm "$arm"
    # An absolute link would lead out to this machine's own libraries.
    find "$arm" -type l -lname '/*' -exec sh -c 'ln -srfn "$0$(readlink "$1")" "$1"' "$arm" {} \;
fi

options=(-DCMAKE_C_COMPILER=gcc)
by_gcc=$(sign gcc)
options=(-DCMAKE_C_COMPILER=clang)
by_clang=$(sign clang)
options=(-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
    "-DCMAKE_SYSROOT=$arm")
export PKG_CONFIG_SYSROOT_DIR=$arm PKG_CONFIG_LIBDIR=$arm/usr/lib/aarch64-linux-gnu/pkgconfig:$arm/usr/share/pkgconfig
on_arm=$(sign arm64 qemu-aarch64 -L "$arm")

printf 'gcc     %s\nclang   %s\naarch64 %s\n' "$by_gcc" "$by_clang" "$on_arm"
[[ $by_gcc == "$by_clang" && $by_gcc == "$on_arm" ]]
