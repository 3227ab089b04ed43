# Sourced by the scripts beside it: where things are, and how Ukemi is built.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
dev=${UKEMI_TEST_DEPS:-${XDG_CACHE_HOME:-$HOME/.cache}/ukemi-dev}
python=$dev/venv/bin/python

say() { printf '\n== %s\n' "$*"; }

# build FOLDER [CMAKE_OPTION...]
build() {
  local folder=$root/$1
  shift
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
  cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# cross_build PLATFORM FOLDER [CMAKE_OPTION...], with the libraries that `setup PLATFORM` installs.
cross_build() {
  build "$2" --toolchain "$root/cmake/cross/$1.cmake" -DCMAKE_FIND_ROOT_PATH="$dev/cross" \
    -DCMAKE_PREFIX_PATH=/ -DFETCHCONTENT_SOURCE_DIR_LIBUV="$dev/cross/libuv1" \
    -DFETCHCONTENT_SOURCE_DIR_RE2="$dev/cross/re2" "${@:3}"
}

# Prints the root of a complete CUDA 13.0 toolkit: the one that set-up installed, or the machine's.
cuda_13() {
  local home
  for home in "$dev/cuda-13.0" "${CUDA_HOME:-}" /usr/local/cuda-13.0 /usr/local/cuda /opt/cuda; do
    if [[ -e $home/include/cuda_runtime.h && -x $home/bin/nvcc &&
      $("$home/bin/nvcc" --version) == *'release 13.0,'* ]]; then
      echo "$home"
      return
    fi
  done
  return 1
}
