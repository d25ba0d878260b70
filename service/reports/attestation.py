"""The report that goes to a customer: one printable file."""

from service.html.rendering import render
from service.reports import display, findings
from service.reports.figures import Json


def attestation(report: Json, *, is_simulated: bool = False, signer: str | None = None) -> str:
    """`report` is one with a trend, and `signer` the id of the key that will sign the result."""
    return render(
        "attestation.html",
        title="Alt-text neutrality report",
        report=report,
        say=display,
        findings=findings,
        simulated=is_simulated,
        signer=signer,
    )
