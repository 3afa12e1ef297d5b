"""Writing through a server of the user's that speaks OpenAI's chat API."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from mediadialog.suggestion.prompts import TEMPERATURE
from mediadialog.suggestion.records import Draft, Prompt
from mediadialog.workspace.errors import InputError, ServiceError

KEY_VARIABLE = "MEDIADIALOG_API_KEY"  # our own, so that a key meant for one service never goes to another
_AT_ONCE, _SECONDS, _MOST_TOKENS = 4, 120, 128


class EndpointWriter:
    version, drafts_a_point = "endpoint", 3

    def __init__(self, address: str, model: str | None) -> None:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise InputError("The endpoint is not an address. Write it like http://127.0.0.1:8080/v1.")
        self._base = url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1")
        self._shown = self._base.copy_with(userinfo=b"", query=None)
        self.name = model or self._only_model()

    def write(self, prompts: Sequence[Prompt], seed: int) -> list[Draft]:
        def draft(row: int) -> Draft:
            messages = [{"role": "user", "content": prompts[row].text}]
            options = {"temperature": TEMPERATURE, "max_tokens": _MOST_TOKENS, "seed": (seed * 1000 + row) % 2**31}
            reply = self._call("chat/completions", {"model": self.name, "messages": messages, **options})
            try:
                return Draft(str(reply["choices"][0]["message"]["content"] or ""))
            except (LookupError, TypeError):
                raise self._not_understood() from None

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            return list(pool.map(draft, range(len(prompts))))

    def _only_model(self) -> str:
        try:
            names = [str(model["id"]) for model in self._call("models")["data"]]
        except (LookupError, TypeError):
            raise self._not_understood() from None
        if len(names) != 1:
            raise InputError(
                f"{self._shown} serves {len(names)} models. Name one with --model: {', '.join(names[:12])}."
            )
        return names[0]

    def _call(self, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get(KEY_VARIABLE, "").strip()) else {}
        url = self._base.copy_with(path=f"{self._base.path}/{path}")
        try:
            reply = httpx.request("POST" if body else "GET", url, json=body, headers=headers, timeout=_SECONDS)
        except httpx.HTTPError as error:
            message = f"{self._shown} did not answer ({type(error).__name__}). Check that the server is running."
            raise ServiceError(message, passing=True) from None
        status = reply.status_code
        if status in (401, 403):
            raise ServiceError(f"{self._shown} refuses access ({status}). Put its key in {KEY_VARIABLE}.")
        if not reply.is_success:
            message = f"{self._shown} answered {status}: {reply.text[:200]} Check the address and --model."
            raise ServiceError(message, passing=status == 429 or status >= 500)
        try:
            return reply.json()
        except ValueError:
            raise self._not_understood() from None

    def _not_understood(self) -> ServiceError:
        return ServiceError(f"{self._shown} does not answer as OpenAI's API does. Its address usually ends in /v1.")
