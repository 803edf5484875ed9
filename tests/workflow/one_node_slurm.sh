#!/usr/bin/env bash
# Run a command beside a one-node Slurm. Start it under `unshare -nm`, as root: the cluster then
# has a network and mounts of its own. It needs Debian's slurm-wlm, munge and iproute2.
set -euo pipefail
state=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -rf "$state"' EXIT
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir -p "$state"/{etc,controller,node}
chmod 755 "$state"
cat > "$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=4000
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
mount --bind "$state/etc" /etc/slurm
mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" 2> "$state/munge.log" &
until [ -S "$state/munge.socket" ]; do sleep 0.1; done
slurmctld -D &> "$state/controller.log" &
slurmd -D &> "$state/node.log" &
timeout 60 bash -c 'until sinfo --noheader 2> /dev/null | grep -q idle; do sleep 1; done' ||
  { cat "$state"/*.log; exit 1; }
"$@"
