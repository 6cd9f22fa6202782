# shellcheck shell=bash
# shellcheck disable=SC2154 # e2e.sh sets $scratch
# A Slurm cluster of one node, in the scratch folder and on loopback. Source it before e2e.sh.

skip() {
    echo "skipped: $*"
    exit 77
}

for program in munged mungekey slurmctld slurmd sbatch ss; do
    PATH=$PATH:/usr/sbin command -v $program >/dev/null || skip "$program is not installed"
done

# The daemons can only be told to listen on the address of the host's name.
if [[ $(getent ahostsv4 "$(hostname)") != 127.* ]]; then
    unshare --uts true 2>/dev/null || skip "the host's name is no loopback address"
    # shellcheck disable=SC2016 # the inner shell expands it
    exec unshare --uts bash -c 'hostname localhost && exec bash "$0"' "$0"
fi

daemons=()

queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

stop_slurm() {
    (($? == 0)) || tail -n 5 "$cluster"/*.log >&2
    if ((${#daemons[@]} == 3)); then
        timeout 5 squeue --noheader --format=%F | sort -u | xargs -r scancel || true
        (eventually queue_is_empty) || true
    fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait "${daemons[@]}" || true
    rm -rf "$scratch"
}

free_port() {
    local port
    while port=$((20000 + RANDOM % 10000)) && [[ -n $(ss -Htan "sport = :$port") || $port == "${1:-}" ]]; do :; done
    echo $port
}

write_slurm_conf() {
    local port address
    port=$(free_port)
    read -r address _ < <(getent ahostsv4 "$(hostname)")
    cat <<END
ClusterName=ibtwin
SlurmctldHost=$(hostname -s)($address)
SlurmctldPort=$port
SlurmdPort=$(free_port "$port")
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=node NodeHostname=$(hostname -s) NodeAddr=$address CPUs=2
PartitionName=test Nodes=node Default=YES
END
}

start_slurm() {
    cluster=$scratch/cluster
    mkdir -p "$cluster"/{state,spool}
    chmod 755 "$scratch" "$cluster" # munged wants a socket that anybody can reach
    unset "${!SBATCH_@}" "${!SLURM_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
    export SLURM_CONF=$cluster/slurm.conf
    write_slurm_conf >"$SLURM_CONF"
    trap stop_slurm EXIT
    mungekey --create --keyfile="$cluster/munge.key"
    munged --foreground --socket="$cluster/munge.socket" --key-file="$cluster/munge.key" \
        --pid-file="$cluster/munged.pid" --seed-file="$cluster/munged.seed" &>"$cluster/munged.log" &
    daemons+=($!)
    eventually test -S "$cluster/munge.socket"
    slurmctld -D &>"$cluster/slurmctld.log" &
    daemons+=($!)
    slurmd -D -N node &>"$cluster/slurmd.log" &
    daemons+=($!)
    eventually node_is_idle
    same "$(ss -Htlnp | awk -v pids="pid=(${daemons[1]}|${daemons[2]})," '$0 ~ pids { print substr($4, 1, 4) }' | xargs)" "127. 127."
}
