"""A Slurm cluster of one node on loopback, with its own key, ports and state."""

import contextlib
import getpass
import ipaddress
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from sequences import wait_until

CONFIGURATION = """
ClusterName=sonarfx
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=2
PartitionName=all Nodes={host} Default=YES State=UP
"""


def free_ports(address):
    with socket.create_server((address, 0)) as first, socket.create_server((address, 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


def ask(environment, *command):
    return subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()


@contextlib.contextmanager
def daemon(environment, program, *arguments):
    process = subprocess.Popen([f"/usr/sbin/{program}", *arguments], env=environment)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


@contextlib.contextmanager
def slurm_node(environment):
    """Runs the daemons, and gives the environment in which Slurm's commands reach them."""
    host = socket.gethostname().split(".")[0]
    address = socket.gethostbyname(socket.gethostname())
    assert ipaddress.ip_address(address).is_loopback, "Slurm would listen beyond this machine"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sonarfx-slurm-")))
        folder.chmod(0o711)  # munged insists that anyone can reach its socket
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "slurm.conf").write_text(CONFIGURATION.format(
            host=host, address=address, ports=free_ports(address), user=getpass.getuser(),
            folder=folder))
        environment = {**environment, "SLURM_CONF": str(folder / "slurm.conf")}
        stack.enter_context(daemon(
            environment, "munged", "--foreground", f"--socket={folder}/munge.socket",
            *(f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed"))))
        wait_until((folder / "munge.socket").exists)
        stack.enter_context(daemon(environment, "slurmctld", "-D"))
        stack.enter_context(daemon(environment, "slurmd", "-D"))
        stack.callback(ask, environment, "scancel", "--partition=all")
        wait_until(lambda: ask(environment, "sinfo", "--noheader", "--format=%T") == "idle")
        yield environment
