"""Running a stage on several processes or nodes."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.gpus import check_one_each, visible_gpus
from mediadialog.workspace.processes import child_process, core_count, free_port, scripts_folder


def needs_launcher(compute: ComputeConfig) -> bool:
    return (compute.processes > 1 or bool(compute.hosts)) and "RANK" not in os.environ


def launch(arguments: Sequence[str], compute: ComputeConfig) -> None:
    """Runs `mediadialog ARGUMENTS` on every rank: by torch's launcher here, or by DeepSpeed's over SSH."""
    environment = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        if compute.hosts:
            hostfile = Path(folder) / "hostfile"
            hostfile.write_text("".join(f"{host} slots={compute.processes}\n" for host in compute.hosts))
            launcher = [str(scripts_folder() / "deepspeed"), f"--hostfile={hostfile}", "--no_local_rank"]
        else:
            check_one_each(compute.processes, len(visible_gpus()))
            launcher = [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={compute.processes}"]
            launcher += ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
            environment.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
            environment.setdefault("OMP_NUM_THREADS", str(max(1, core_count() // compute.processes)))
        with child_process([*launcher, "--module", "mediadialog", *arguments], env=environment) as ranks:
            if ranks.wait():
                raise ServiceError(f"A rank of `{' '.join(arguments)}` failed. Its message is above.")
