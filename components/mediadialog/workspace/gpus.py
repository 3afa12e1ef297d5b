"""The machine's NVIDIA GPUs as their driver lists them, whether or not torch can use them."""

import os
import shutil
import subprocess

from mediadialog.workspace.errors import ParameterError

CHOOSING_THE_CPU = "To run on the CPU, set MEDIADIALOG_DEVICE=cpu."


def cpu_is_chosen() -> bool:
    choice = os.environ.get("MEDIADIALOG_DEVICE", "").strip().lower()
    if choice not in ("", "auto", "cpu"):
        raise ParameterError(f"MEDIADIALOG_DEVICE is '{choice}'. Set it to cpu, or to auto for a GPU if there is one.")
    return choice == "cpu"


def visible_gpus() -> list[str]:
    if cpu_is_chosen():
        return []
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [gpu for gpu in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if gpu not in ("", "-1")]
    return ask_driver("uuid")


def ask_driver(field: str) -> list[str]:
    """A value for each GPU."""
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
    listing = subprocess.run(command, capture_output=True, text=True, check=False)
    return [] if listing.returncode else listing.stdout.splitlines()


def check_one_each(processes: int, gpus: int) -> None:
    if 0 < gpus < processes:
        raise ParameterError(
            f"Each process needs a GPU of its own, and this machine offers {gpus}. "
            f"Lower compute.processes to {gpus} in params.yaml. {CHOOSING_THE_CPU}"
        )
