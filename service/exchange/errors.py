"""Why an exchange ends early. No message quotes a request, a reply or a provider's error."""

from collections.abc import Mapping
from typing import Self

_HINTS = {
    400: "check ALTGUARD_MODEL, and that the model takes images",
    401: "check the key",
    403: "check the key and its access to the model",
    404: "check ALTGUARD_MODEL and the URL",
}
_OPERATORS_FAULTS = {401: "credentials", 403: "credentials", 404: "not_found"}


class RequestError(Exception):
    """Ends a request with an HTTP status, in the error shape that its client expects."""

    def __init__(self, status: int, reason: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.reason = reason
        """A fixed word, fit for a metric label."""
        self.message = message
        self.doubts = 0
        """How many had been found in the reply that this error withholds."""

    @property
    def attributed(self) -> str:
        """The message for a provider's error shape, where it must not pass for the provider's."""
        return f"altguard: {self.message}"

    def within(self, where: str) -> Self:
        """The same error, naming the part of a larger request that it is about."""
        self.message = f"{where}: {self.message}"
        self.args = (self.message,)
        return self


class RefusalError(RequestError):
    """The guard cannot vouch for this request or reply. Monitor mode lets it pass."""

    def __init__(self, reason: str, message: str, status: int = 422) -> None:
        # No provider's SDK retries 422, and a retry would only pay for the same refusal.
        super().__init__(status, reason, message)


class ProviderError(RequestError):
    """The provider gave no usable answer."""

    provider_status = 0
    """What it answered to one of the guard's own calls, if that was an error."""

    def __init__(self, reason: str, message: str, status: int = 502) -> None:
        super().__init__(status, reason, message)


class RedirectError(ProviderError):
    def __init__(self, location: str) -> None:
        super().__init__("redirect", "the provider redirected, and we follow no redirects")
        self.location = location


class ThrottledError(ProviderError):
    def __init__(self, message: str, seconds: float | None) -> None:
        super().__init__("throttled", message, 429)
        self.seconds = seconds
        """How long the provider asked us to wait."""


def bad_request(message: str) -> RequestError:
    return RequestError(400, "bad_request", message)


def garbled(what: str) -> ProviderError:
    return ProviderError("garbled", f"the provider's reply could not be read: {what}")


def unguardable(what: str) -> RefusalError:
    """For a request, before any provider is paid."""
    return RefusalError("unguardable", f"{what} would carry text past the filter", 400)


def uncheckable(what: str) -> RefusalError:
    """For a reply. The name of the thing is the provider's text, so it is not quoted."""
    return RefusalError("unknown_content", f"the reply has {what} that the guard cannot check")


def status_reason(status: int) -> str:
    return "throttled" if status == 429 else f"{status // 100}xx"


def operators_fault(status: int) -> str | None:
    """The reason, if only the operator can mend this status on a call with the operator's key."""
    return _OPERATORS_FAULTS.get(status)


def answered(provider: str, status: int, headers: Mapping[str, str]) -> ProviderError:
    hint = f"; {_HINTS[status]}" if status in _HINTS else ""
    message = f"{provider} answered with status {status}{hint}"
    if status != 429:
        return ProviderError(status_reason(status), message)
    wait = headers.get("retry-after", "").strip()
    return ThrottledError(message, float(wait) if wait.isdecimal() else None)


def unreachable(provider: str) -> ProviderError:
    return ProviderError("unreachable", f"{provider} could not be reached")


def timed_out(provider: str) -> ProviderError:
    return ProviderError("timeout", f"{provider} did not answer in time", 504)


def declined(provider: str) -> ProviderError:
    return ProviderError("declined", f"{provider} declined to describe the image", 422)


def no_credentials(hint: str) -> RequestError:
    return ProviderError("credentials", f"the guard has no credentials of its own; {hint}", 403)
