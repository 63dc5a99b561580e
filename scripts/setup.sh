# Sourced by ./play and ./test: installs what is missing on Debian and Ubuntu, and names it elsewhere.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/worldline"

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

need_rust() {
    [ -d "$HOME/.cargo/bin" ] && PATH="$PATH:$HOME/.cargo/bin"
    command -v cargo >/dev/null || fail "Worldline needs Rust 1.95 or later. Install it from https://rustup.rs and run this again."
}

# Each argument is PACKAGE:FILE, where FILE is the command or the library that the package provides.
need_packages() {
    local missing=() wanted libraries sudo=()
    libraries=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null || true)
    for wanted in "$@"; do
        command -v "${wanted#*:}" >/dev/null || [[ $libraries == *"${wanted#*:} "* ]] || missing+=("$wanted")
    done
    [ ${#missing[@]} -eq 0 ] && return
    command -v apt-get >/dev/null || fail "Install these with your package manager, then run this again: ${missing[*]#*:}"
    echo "Installing ${missing[*]%%:*}" >&2
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    ${sudo[@]+"${sudo[@]}"} sh -c 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"' sh "${missing[@]%%:*}" >&2 ||
        fail "Could not install them. Run: sudo apt-get install ${missing[*]%%:*}"
}

need_window_libraries() {
    need_packages build-essential:cc libx11-6:libX11.so.6 libx11-xcb1:libX11-xcb.so.1 libxcursor1:libXcursor.so.1 \
        libxi6:libXi.so.6 libxkbcommon-x11-0:libxkbcommon-x11.so.0 libvulkan1:libvulkan.so.1 \
        pkg-config:pkg-config libudev-dev:libudev.so
}

has_gpu() {
    compgen -G '/dev/dri/renderD*' >/dev/null || [ -e /dev/nvidia0 ] || [ -e /dev/dxg ]
}

# Points Vulkan at a software driver. Mesa 22, which Debian 12 has, crashes under Bevy, so a newer
# one comes from conda-forge where a conda client is at hand.
use_software_vulkan() {
    [ -n "${VK_DRIVER_FILES:-}" ] && return
    local prefix="$cache/lavapipe" conda version
    conda=$(command -v micromamba || command -v mamba || command -v conda || true)
    if [ ! -d "$prefix/share/vulkan/icd.d" ] && [ -n "$conda" ]; then
        echo "Installing a software Vulkan driver in $prefix" >&2
        "$conda" create -y -q -p "$prefix" -c conda-forge 'mesa-lavapipe>=26' >&2 || fail "Could not install mesa-lavapipe."
    fi
    if [ ! -d "$prefix/share/vulkan/icd.d" ]; then
        prefix=/usr
        need_packages mesa-vulkan-drivers:libvulkan_lvp.so
        version=$(dpkg-query -W -f '${Version}' mesa-vulkan-drivers 2>/dev/null || echo 99)
        [ "${version%%.*}" -ge 24 ] || fail "Drawing without a GPU needs a newer software Vulkan driver than Mesa $version." \
            "Install micromamba (https://mamba.readthedocs.io) and run this again, or set VK_DRIVER_FILES to such a driver."
    fi
    VK_DRIVER_FILES=$(compgen -G "$prefix/share/vulkan/icd.d/lvp_icd*.json" | paste -sd:)
    export VK_DRIVER_FILES
}
