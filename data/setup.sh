# shellcheck shell=bash disable=SC2034
# Installing and building, for data/demo, data/model and tests/run.
# Source it at the top of the checkout.

declare -ra build_packages=(
    gcc libc6-dev meson ninja-build pkg-config scdoc
    libchafa-dev libcsv-dev libexif-dev libgdal-dev libglib2.0-dev libjpeg-dev liblapacke-dev
    libncurses-dev libopenblas-dev libpng-dev libsqlite3-dev libsvm-dev libxxhash-dev zlib1g-dev
)

# install_missing PACKAGE...
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install your system's versions of: $*" >&2
        return
    fi
    local package
    local -a missing=() as_root=()
    for package in "$@"; do
        # pkg-config is a name that pkgconf may provide.
        [[ $package == pkg-config ]] && command -v pkg-config >/dev/null && continue
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing what is missing, with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        as_root=(sudo)
        if ! command -v sudo >/dev/null; then
            echo "That takes root, and there is no sudo: have them installed, and run this again." >&2
            return 1
        fi
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [MESON_OPTION...]
configure() {
    local -r folder=$1
    shift
    if [[ ! -e $folder/build.ninja ]]; then
        meson setup "$folder" "$@" >&2
    elif (($#)); then
        meson configure "$folder" "$@" >&2
    fi
}

declare -r user_data=${XDG_DATA_HOME:-$HOME/.local/share}/fieldmark

# Gets ONNX Runtime, from the system's packages or else from conda-forge, unless it is there.
install_onnx_runtime() {
    if pkg-config --atleast-version 1.16 libonnxruntime 2>/dev/null ||
        [[ -e $user_data/runtime/lib/libonnxruntime.so ]]; then
        return
    fi
    if [[ $(apt-cache show libonnxruntime-dev 2>/dev/null) ]] &&
        { ((EUID == 0)) || command -v sudo >/dev/null; }; then
        install_missing libonnxruntime-dev
        return
    fi
    local conda
    conda=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | sed -n 1p) || true
    if [[ ! $conda ]]; then
        echo "Found no way to get ONNX Runtime. Install your system's package of it, 1.16 or later" \
            "with its headers (libonnxruntime-dev), or micromamba or conda, and run this again." >&2
        return 1
    fi
    echo "Fetching ONNX Runtime (MIT licence, 25 MB) from conda-forge into $user_data/runtime" >&2
    # Release 1.24 needs the C++ library of GCC 14, and fieldmark has already loaded the system's.
    "$conda" create -q -y -p "$user_data/runtime" --override-channels -c conda-forge \
        'onnxruntime-cpp=1.20.1=*cpu' >&2
}
