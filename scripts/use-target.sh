# Sourced by scripts that cross-compile. `use_target TARGET VERSION` makes `cargo` able to build for TARGET. It gets the
# target from rustup, or else puts a toolchain of that VERSION from conda-forge on the PATH.
use_target() {
  local target=$1 version=$2
  local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/excover/$target-$version
  [ -d "$(rustc --print target-libdir --target "$target")" ] && return
  if ! [ -d "$toolchain/lib/rustlib/$target" ]; then
    rustup target add "$target" 2>/dev/null && return
    if ! command -v micromamba >/dev/null; then
      echo "Rust has no $target target. Run \`rustup target add $target\`, or install micromamba." >&2
      exit 1
    fi
    echo "Installing Rust $version for $target from conda-forge in $toolchain" >&2
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge "rust=$version" "rust-std-$target=$version"
  fi
  PATH=$toolchain/bin:$PATH
}
