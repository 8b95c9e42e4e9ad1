# Sourced by the scripts here. It names a cache and a scratch folder, and puts a recent Node on the path.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/jevbench-ci"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Pi needs Node 22.19. TypeSafe's SDK compresses requests only from 22.15.
node_is_recent() {
  node -e 'process.exit(process.versions.node.localeCompare("22.19", "en", { numeric: true }) < 0 ? 1 : 0)' 2>/dev/null
}
node_is_recent || PATH="$tools/node/bin:$PATH"
if ! node_is_recent && command -v micromamba >/dev/null; then
  micromamba create -q -y -p "$tools/node" -c conda-forge 'nodejs>=22.19'
  hash -r
fi
if ! node_is_recent; then
  echo "install Node 22.19 or later, or micromamba" >&2
  exit 1
fi

# npm_install installs packages in a folder. It writes no lock file, which would name this machine's registry.
npm_install() {
  (cd "$1" && npm install --no-package-lock --no-audit --no-fund --loglevel=error "${@:2}")
}

# loopback_only runs a command with no network but loopback, if this machine can make a network namespace.
loopback_only() {
  local isolated=(unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh)
  if ! "${isolated[@]}" true 2>/dev/null; then
    echo "no network namespace can be made here, so only their settings keep the programs off the network" >&2
    isolated=(env)
  fi
  "${isolated[@]}" "$@"
}
