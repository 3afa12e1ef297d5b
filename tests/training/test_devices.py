"""Choosing a device, with a script in place of NVIDIA's driver."""

import pytest
import torch

from benchmarks import gpu
from mediadialog.training import cuda
from mediadialog.training.devices import answering_device, device, uses_bf16
from mediadialog.training.launch import launch
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def install(*, driver="580.65.06", capability="9.0", built_for="13.0", found=True, kernels=True):
        def try_out(_):
            if not kernels:
                raise RuntimeError("CUDA error: no kernel image is available\nMore advice.")

        answers = {"uuid": "GPU-1", "name": "Some GPU", "driver_version": driver, "compute_cap": capability}
        cases = "".join(f"*={field}) echo '{value}';; " for field, value in answers.items())
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\ncase $1 in {cases}esac\n")
        (tmp_path / "nvidia-smi").chmod(0o755)
        monkeypatch.setattr(torch.version, "cuda", built_for)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: found)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(found))
        monkeypatch.setattr(cuda, "_try_out", try_out)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for name in ("MEDIADIALOG_DEVICE", "CUDA_VISIBLE_DEVICES", "LOCAL_RANK", "CC"):
        monkeypatch.delenv(name, raising=False)
    cuda.ready_gpu.cache_clear()
    yield install
    cuda.ready_gpu.cache_clear()
    torch.backends.cuda.enable_cudnn_sdp(True)


@pytest.mark.parametrize(
    ("facts", "remedy"),
    [
        ({"capability": "7.0", "kernels": False}, r"no kernel image is available\. Install torch==[\d.]+\+cu126"),
        ({"driver": "550.54", "found": False}, r"\+cu126"),
        ({"driver": "575.57", "capability": "12.0", "found": False}, r"\+cu129"),
        ({"built_for": None, "found": False}, r"\+cu130"),
        ({"driver": "470.82", "found": False}, "Update NVIDIA's driver from 470"),
        ({"found": False}, "Check that CUDA_VISIBLE_DEVICES"),
    ],
)
def test_a_gpu_that_torch_cannot_use_is_an_error_until_the_cpu_is_chosen(machine, monkeypatch, facts, remedy):
    machine(**facts)
    with pytest.raises(ParameterError, match=f"Some GPU.*{remedy}.*MEDIADIALOG_DEVICE=cpu"):
        device()
    monkeypatch.setenv("MEDIADIALOG_DEVICE", "CPU")
    assert device().type == "cpu"


def test_a_hidden_gpu_is_no_error_and_a_misspelt_choice_is(machine, monkeypatch):
    machine(found=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert device().type == "cpu"
    monkeypatch.setenv("MEDIADIALOG_DEVICE", "cup")
    with pytest.raises(ParameterError, match="'cup'"):
        device()


def test_a_usable_gpu_is_taken_without_cudnns_attention_and_by_one_process(machine, monkeypatch):
    machine()
    assert device() == torch.device("cuda", 0)
    assert not torch.backends.cuda.cudnn_sdp_enabled()
    with pytest.raises(ParameterError, match=r"Lower compute\.processes to 1"):
        launch(["--help"], ComputeConfig(processes=2))
    monkeypatch.setenv("LOCAL_RANK", "1")  # as on another node
    with pytest.raises(ParameterError, match=r"Lower compute\.processes to 1"):
        device()


def test_compiling_needs_a_compiler(machine, tmp_path, monkeypatch):
    monkeypatch.setattr(cuda, "find_spec", lambda name: name)
    monkeypatch.setattr(cuda.sysconfig, "get_path", lambda name: tmp_path)
    (tmp_path / "Python.h").touch()
    assert not cuda.can_compile()
    (tmp_path / "gcc").touch(0o755)
    assert cuda.can_compile()
    (tmp_path / "Python.h").unlink()
    assert not cuda.can_compile()


def test_apples_gpu_answers_in_fp32_and_does_not_train(machine, monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert (answering_device().type, device().type, uses_bf16("auto", answering_device())) == ("mps", "cpu", False)
    monkeypatch.setenv("MEDIADIALOG_DEVICE", "cpu")
    assert answering_device().type == "cpu"


def test_the_gpu_check_fails_without_a_gpu(machine):
    with pytest.raises(SystemExit, match="no CUDA GPU"):
        gpu.main()
