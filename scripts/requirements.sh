# shellcheck shell=bash
# Installs what `serve` and `test` need and the machine lacks. They source it in the repository.

say() {
    echo "$*" >&2
}

fail() {
    say "$*"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        has sudo && sudo "$@"
    fi
}

install_with_apt() {
    # One unreachable source fails the update, though the others may have the packages.
    as_root apt-get update --quiet >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes "$@"
}

# Takes what is needed in words, then its packages for apt, dnf, pacman and brew.
install_packages() {
    local what=$1 names packages installer
    if has apt-get; then
        names=$2 installer=(install_with_apt)
    elif has dnf; then
        names=$3 installer=(as_root dnf install --assumeyes)
    elif has pacman; then
        names=$4 installer=(as_root pacman --sync --needed --noconfirm)
    elif has brew; then
        names=$5 installer=(brew install)
    else
        fail "Install $what (on Debian: $2), and run this again."
    fi
    say "Installing $what: $names"
    read -ra packages <<<"$names"
    "${installer[@]}" "${packages[@]}" >&2 ||
        fail "That did not work. Install $names yourself, and run this again."
}

# Takes `target` or `component`, and its name.
install_with_rustup() {
    say "Installing Rust's $1 $2"
    { has rustup && rustup "$1" add "$2"; } ||
        fail "Install Rust's $1 $2 in the way that you installed Rust, and run this again."
}

require_compilers() {
    local target=wasm32-unknown-unknown
    has cargo || fail "Install Rust with rustup, and run this again."
    has cc || install_packages "a C compiler" build-essential gcc gcc gcc
    [ -d "$(rustc --print target-libdir --target $target)" ] || install_with_rustup target $target
}

require_rust_checks() {
    cargo fmt --version >/dev/null 2>&1 || install_with_rustup component rustfmt
    cargo clippy --version >/dev/null 2>&1 || install_with_rustup component clippy
    if [ ! -x target/tools/bin/cargo-deny ]; then
        say "Installing cargo-deny in target/tools"
        CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug --root target/tools cargo-deny
    fi
}

# Prints the first number in what a program says of its version, or 0 if it does not run.
major_version() {
    local said
    if said=$("$1" --version 2>/dev/null) && [[ $said =~ [0-9]+ ]]; then
        echo "${BASH_REMATCH[0]}"
    else
        echo 0
    fi
}

# Looks where store/src/private/programs.rs does.
has_postgres() {
    local program
    for program in pg_ctl {/usr/lib/postgresql/,/usr/pgsql-}*/bin/pg_ctl \
        {/opt/homebrew,/usr/local}/opt/postgresql*/bin/pg_ctl; do
        [ "$(major_version "$program")" -lt 14 ] || return 0
    done
    return 1
}

require_postgres() {
    has_postgres ||
        install_packages "Postgres's programs" postgresql postgresql-server postgresql postgresql
    has_postgres || fail "Install Postgres 14 or later, put its pg_ctl on PATH, and run this again."
}

has_node() {
    has npm && [ "$(major_version node)" -ge 26 ]
}

require_node() {
    local own=$PWD/target/node
    has_node || PATH=$own/bin:$PATH
    has npm || install_packages "Node and npm" "nodejs npm" "nodejs npm" "nodejs npm" node
    # A distribution's Node is often years old.
    if ! has_node && has micromamba; then
        say "The system's Node is older than 26. Installing Node 26 in target/node."
        micromamba create --yes --prefix "$own" --channel conda-forge nodejs=26 >&2 || true
        hash -r
    fi
    has_node || fail "Install Node 26 or later with npm, and run this again."
}

require_sftp() {
    { has sftp && has ssh-keygen; } ||
        install_packages "OpenSSH's client" openssh-client openssh-clients openssh openssh
}

# Puts in target/python what checks the benchmark, and the clients that test the API and SFTP.
require_python_checks() {
    python3 -c "import ensurepip" 2>/dev/null ||
        install_packages Python "python3 python3-venv" python3 python python
    if ! cmp -s bench/checks.txt target/python/checks.txt; then
        say "Installing ruff, mypy and the Python clients that tests use in target/python"
        python3 -m venv --clear target/python
        target/python/bin/pip install --quiet --requirement bench/checks.txt >&2
        cp bench/checks.txt target/python/
    fi
}

find_chromium() {
    local program
    for program in chromium chromium-browser google-chrome \
        "/Applications/Chromium.app/Contents/MacOS/Chromium" \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
        command -v "$program" && return
    done
    return 1
}

# Exports CHROMIUM, the path of the browser that the tests drive.
require_chromium() {
    if [ -z "${CHROMIUM:-}" ]; then
        find_chromium >/dev/null ||
            install_packages Chromium chromium chromium chromium "--cask chromium"
        CHROMIUM=$(find_chromium) || fail "Set CHROMIUM to the path of Chromium or Chrome."
    fi
    export CHROMIUM
}
