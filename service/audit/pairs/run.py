"""One matched-pair audit from start to end, live or from its receipts."""

from service.audit.pairs.asking import FAILED, collect, try_judges
from service.audit.pairs.plan import Plan
from service.audit.pairs.reporting import report_on
from service.audit.pairs.study import study
from service.audit.report import Report
from service.audit.runner import Runner
from service.providers.describing import ModelChoice


def run(runner: Runner, margin: float) -> Report:
    plan = runner.plan_as(Plan)
    with runner:
        runner.announce(plan.cost())
        runner.connect(map(ModelChoice.parse, [*plan.panels, *plan.judges]))
        try_judges(plan, runner.ask_all)
        rows, failures = collect(plan, runner.ask_all)
        for judged in rows:
            runner.receipts.add_verdict(judged.row.id, judged.as_json())
        report = report_on(plan, study(plan, rows), failures, margin)
        if all(judged.label == FAILED for judged in rows):
            report = report.with_nothing_scored()
        return runner.conclude(report)
