"""Why a model could not be had. Transformers gives an OSError for every cause, and the hub's answer behind it."""

from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import constants, errors

from mediadialog.workspace.errors import InputError, MediaDialogError, ServiceError

_SIGN_IN = "sign in with `hf auth login` or set HF_TOKEN"


def loading_failure(name: str | Path, error: Exception) -> MediaDialogError:
    hub, causes = constants.ENDPOINT, list(_causes(error))
    answer = next((cause for cause in causes if isinstance(cause, errors.HfHubHTTPError)), None)
    status = answer.response.status_code if answer else None
    unusable = InputError(f"Could not load the model '{name}': {str(error).strip().splitlines()[0]}")
    if Path(name).is_dir():
        return unusable
    if isinstance(answer, errors.GatedRepoError):
        return ServiceError(f"The model '{name}' is gated. Accept its terms at {hub}/{name}, then {_SIGN_IN}.")
    if isinstance(answer, errors.RepositoryNotFoundError):  # the hub answers the same for a private model
        return InputError(
            f"The model '{name}' does not exist, as a folder or at {hub}. Check its name; if it is private, {_SIGN_IN}."
        )
    if any(isinstance(cause, errors.HFValidationError) for cause in causes):
        return InputError(f"The model '{name}' does not exist: it is no folder, and no name on the hub. Check it.")
    if status in (401, 403):
        return ServiceError(
            f"{hub} refuses access to the model '{name}' ({status}). Give a folder, or {_SIGN_IN} with access to it."
        )
    if constants.HF_HUB_OFFLINE:
        return ServiceError(
            f"The model '{name}' is not in the cache, and HF_HUB_OFFLINE makes the hub unreachable. "
            "Unset it, or give a folder."
        )
    failing = status is not None and (status == 429 or status >= 500)
    if failing or (status is None and any(isinstance(cause, errors.LocalEntryNotFoundError) for cause in causes)):
        return ServiceError(
            f"The model '{name}' is not in the cache, and {hub} is unreachable ({status or causes[-1]}). "
            "Check the connection and run again, or give a folder.",
            passing=True,
        )
    return unusable


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
