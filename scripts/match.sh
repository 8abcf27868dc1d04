# shellcheck shell=sh
# Sourced by `run`, `demo` and `linked`: servers on loopback and their clients, which all end together.
# The first argument is the build folder.

bin=${1:?the build folder is missing}/bin
folder=$(mktemp -d) # Which only its owner can read.
pids= # The newest first, so that clients leave before their server does.

stop_all() {
    trap '' HUP INT TERM
    for pid in $pids; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
    rm -rf "$folder"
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

# start_server MAP OPTION... returns once the server is listening, at $address.
start_server() {
    events=$folder/$1.events console=$folder/$1.console
    : >"$events"
    mkfifo "$console"
    # Opened for writing too, so that it neither waits for a writer nor ends when one leaves.
    start "$bin/tickwarp-server" "$@" --bind 127.0.0.1 --port 0 --events "$events" <>"$console"
    address=
    while [ -z "$address" ]; do
        watch 0.02
        address=$(sed -n '/"event":"listening"/s/.*"port":\([0-9]*\)[,}].*/127.0.0.1:\1/p' "$events")
    done
}

# tell_server MAP COMMAND, to the server that started on that map.
tell_server() { echo "$2" 1<>"$folder/$1.console"; }

start_client() { start "$bin/tickwarp" "$address" "$@"; }

until_one_ends() {
    while true; do watch 0.1; done
}
