# shellcheck shell=sh
# Sourced by `run` and `demo`: a server on loopback and its clients, which all end together.
# The first argument is the build folder.

bin=${1:?the build folder is missing}/bin
events=$(mktemp)
pids= # The newest first, so that clients leave before their server does.

stop_all() {
    trap '' HUP INT TERM
    for pid in $pids; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
    rm -f "$events"
}
trap stop_all EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

has_display() { [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ]; }

# The kernel ends the program if this shell is killed with no chance to. A background job would
# have its input replaced by /dev/null, so ours goes round by descriptor 3.
start() {
    { setpriv --pdeathsig TERM "$@" <&3 3<&- & } 3<&0
    pids="$! $pids"
}

# Waits a moment. Exits, with its status, if any of the programs has ended.
watch() {
    sleep "$1"
    for pid in $pids; do
        kill -0 "$pid" 2>/dev/null && continue
        wait "$pid"
        exit
    done
}

# Returns once the server is listening, at $address.
start_server() {
    start "$bin/tickwarp-server" --bind 127.0.0.1 --port 0 --bots 7 --events "$events" </dev/null
    address=
    while [ -z "$address" ]; do
        watch 0.02
        address=$(sed -n '/"event":"listening"/s/.*"port":\([0-9]*\)[,}].*/127.0.0.1:\1/p' "$events")
    done
}

start_client() { start "$bin/tickwarp" "$address" "$@"; }

until_one_ends() {
    while true; do watch 0.1; done
}
