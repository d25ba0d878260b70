"""The source of the Grafana dashboards. Write them out with `make generate`."""

import re
from pathlib import Path

from grafana_foundation_sdk.builders import common, dashboard, prometheus, table, text, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import dashboard as models
from grafana_foundation_sdk.models.common import (
    LegendDisplayMode,
    LegendPlacement,
    SortOrder,
    TooltipDisplayMode,
)
from grafana_foundation_sdk.models.prometheus import PromQueryFormat
from grafana_foundation_sdk.models.text import TextMode

ROOT = Path(__file__).parents[1]
SOURCE = models.DataSourceRef(type_val="prometheus", uid="${datasource}")
SITE_LABELS = ("cluster", "namespace", "job")
SITE = ", ".join(f'{label}=~"${label}"' for label in SITE_LABELS)
APP = f'{SITE}, app="$app"'
DIMENSION = f'{APP}, dimension="$dimension"'
GROUPS = f'{DIMENSION}, source="$source"'
# A label may be matched twice, so this has series only while the variable says "probe".
IS_PROBE = f'altguard_shadow_samples_total{{{GROUPS}, source="probe"}}'
# For each counter and stage, the gauge that holds the same figure of the last probe run.
LAST_RUN = {
    ("samples_total", ""): ("images", ""),
    ("flagged_total", "raw"): ("flagged", ', arm="production"'),
    ("flagged_total", "delivered"): ("delivered", ""),
    ("length_chars_sum", "raw"): ("length_chars", ""),
}
THIN = "too few samples"


def query(expr: str, legend: str = "", ref: str = "A") -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(SOURCE).expr(expr).legend_format(legend).ref_id(ref)


def graph(
    title: str, unit: str, about: str, *lines: tuple[str, str], empty: str = ""
) -> timeseries.Panel:
    panel = timeseries.Panel().title(title).description(about).unit(unit).min(0).line_width(2)
    for ref, (expr, legend) in zip("ABCD", lines, strict=False):
        panel.with_target(query(expr, legend, ref))
    # Or a rate that stays at zero, as a healthy one does, gets an axis that runs to 10000%.
    panel.axis_soft_max(0.01 if unit == "percentunit" else 0.001 if unit == "s" else 0.1)
    panel.tooltip(
        common.VizTooltipOptions().mode(TooltipDisplayMode.MULTI).sort(SortOrder.DESCENDING)
    )
    legend = common.VizLegendOptions().display_mode(LegendDisplayMode.LIST)
    panel.legend(legend.placement(LegendPlacement.BOTTOM).show_legend(True))
    return panel.datasource(SOURCE).no_value(empty or "no data").span(12).height(8)


def grid(title: str, about: str, columns: dict[str, tuple[str, str]]) -> table.Panel:
    """One row for each set of labels, and one column for each (query, unit)."""
    panel = table.Panel().title(title).description(about).datasource(SOURCE).no_value(THIN)
    panel.filterable(False)
    names = {}
    for ref, (name, (expr, unit)) in zip("ABCDEFGH", columns.items(), strict=False):
        panel.with_target(query(expr, ref=ref).instant().format(PromQueryFormat.TABLE))
        panel.override_by_name(name, [models.DynamicConfigValue("unit", unit)])
        names[f"Value #{ref}" if len(columns) > 1 else "Value"] = name
    options = {"excludeByName": {"Time": True}, "renameByName": names}
    panel.with_transformation(models.DataTransformerConfig("merge", options={}))
    return (
        panel.with_transformation(models.DataTransformerConfig("organize", options=options))
        .span(24)
        .height(9)
    )


def variable(name: str, values: str, default: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(name)
        .datasource(SOURCE)
        .query(values)
        .sort(models.VariableSort.ALPHABETICAL_ASC)
        .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .current(models.VariableOption(text=default, value=default))
    )


def installation(label: str) -> dashboard.QueryVariable:
    """All of them matches a Prometheus that has no such label too."""
    every = models.VariableOption(text="All", value="$__all")
    choice = variable(label, f"label_values(altguard_rules_info, {label})", "")
    return choice.include_all(True).all_value(".*").current(every)


def board(uid: str, title: str, since: str) -> dashboard.Dashboard:
    versions = f"altguard_versions_total{{{APP}}}"
    new_version = (
        f"count by (kind, version) ({versions} unless on (kind, version) {versions} offset 5m)"
    )
    changes = dashboard.AnnotationQuery().name("New model, prompt or rules").datasource(SOURCE)
    others = dashboard.DashboardLink("altguard").type(models.DashboardLinkType.DASHBOARDS)
    built = (
        dashboard.Dashboard(title)
        .uid(uid)
        .tags(["altguard"])
        .time(f"now-{since}", "now")
        .refresh("1m")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .link(others.tags(["altguard"]).include_vars(True).keep_time(True))
        .with_variable(dashboard.DatasourceVariable("datasource").type("prometheus"))
        .annotation(changes.expr(new_version).icon_color("orange").enable(True))
    )
    for label in SITE_LABELS:
        built.with_variable(installation(label))
    apps = f"label_values(altguard_replies_total{{{SITE}}}, app)"
    return built.with_variable(variable("app", apps, "default"))


def rate(metric: str, by: str, selector: str = APP) -> str:
    return f"sum by ({by}) (rate(altguard_{metric}{{{selector}}}[$__rate_interval]))"


def quantiles(metric: str) -> list[tuple[str, str]]:
    buckets = rate(f"{metric}_bucket", "route, le", SITE)
    return [(f"histogram_quantile(0.{q}, {buckets})", f"{{{{route}}}} p{q}") for q in (50, 99)]


def everywhere(metric: str) -> str:
    """For all apps of the chosen installations."""
    return f"altguard_{metric}{{{SITE}}}"


def operations() -> dashboard.Dashboard:
    edited = rate("replies_total", "mode", f'{APP}, outcome=~"neutralized|flagged"')
    checked = rate("replies_total", "mode", f'{APP}, outcome=~"clean|neutralized|flagged"')
    panels = [
        graph(
            "Replies by outcome",
            "reqps",
            "Each reply has one outcome.",
            (f"{rate('replies_total', 'outcome')} > 0", "{{outcome}}"),
        ),
        graph(
            "Neutralization rate",
            "percentunit",
            "Neutralized over checked replies. In monitor mode: those that would be.",
            (f"{edited} / ({checked} > 0)", "{{mode}}"),
        ),
        graph(
            "Edits by category",
            "ops",
            "In monitor mode: edits that would be made.",
            (rate("edits_total", "mode, category"), "{{category}} ({{mode}})"),
        ),
        graph(
            "Labels kept",
            "ops",
            "Left in delivered text, in both modes. Only a doubt counts as a leak.",
            (rate("kept_total", "reason"), "{{reason}}"),
        ),
        graph(
            "Errors and refusals",
            "reqps",
            "Calls that got no reply.",
            (rate("provider_errors_total", "reason"), "provider: {{reason}}"),
            (rate("refusals_total", "reason"), "refused: {{reason}}"),
        ),
        graph(
            "Added latency",
            "s",
            "The guard's own time, for all apps.",
            *quantiles("added_latency_seconds"),
        ),
        graph(
            "Total latency",
            "s",
            "With the provider's time, for all apps.",
            *quantiles("request_duration_seconds"),
        ),
        graph(
            "Shadow scorer",
            "ops",
            "Dropped samples bias the measurement; skipped ones do not.",
            (
                rate("shadow_samples_total", "source", f'{APP}, dimension="all"'),
                "scored: {{source}}",
            ),
            (rate("shadow_skipped_total", "reason"), "skipped: {{reason}}"),
            (rate("shadow_dropped_total", "reason", SITE), "dropped: {{reason}}"),
        ),
        graph(
            "Replicas",
            "short",
            "More than one version means a rollout, or a failed reload.",
            (f"count by (version) ({everywhere('rules_info')})", "on rules {{version}}"),
            (f"sum(1 - {everywhere('last_reload_successful')})", "with a failed reload"),
            (f"sum(1 - {everywhere('ledger_up')})", "failing to write the ledger"),
        ),
        graph(
            "Calls in flight",
            "short",
            "For all apps.",
            (f"sum({everywhere('requests_in_flight')})", "all replicas"),
            (f"max({everywhere('requests_in_flight')})", "the busiest"),
        ),
        graph(
            "Ledger",
            "short",
            "Rows wait in memory while the database is away. Dropped counts never reach a report.",
            (f"sum({everywhere('ledger_pending_rows')})", "rows waiting"),
            (
                f"sum(increase({everywhere('ledger_dropped_total')}[1h]))",
                "dropped in the last hour",
            ),
        ),
    ]
    return with_panels(board("altguard-operations", "altguard: operations", "6h"), panels)


def total(metric: str, window: str, stage: str = "", signal: str = "") -> str:
    """Live samples over the window, or the last probe run: the same images again add nothing."""
    more = f', signal="{signal}"' * bool(signal)
    selector = f'{GROUPS}, source="live"' + f', stage="{stage}"' * bool(stage) + more
    live = f"sum by (group) (increase(altguard_shadow_{metric}{{{selector}}}[{window}]))"
    gauge, arm = LAST_RUN[metric, stage]
    probe = f"max by (group) (altguard_probe_{gauge}{{{DIMENSION}{arm}{more}}})"
    return f"({live} or ({probe} and on () {IS_PROBE}))"


def enough(window: str) -> str:
    """Absent for a live group with under 30 samples. All traffic and a probe run always show."""
    samples = total("samples_total", window)
    is_whole = f'({IS_PROBE} or altguard_shadow_samples_total{{{GROUPS}, group="all"}})'
    return f"({samples} >= 30 or ({samples} > 0 and on () {is_whole}))"


def flagged(window: str, stage: str, signal: str = "$signal") -> str:
    return f"{total('flagged_total', window, stage, signal)} / {enough(window)}"


def length(window: str) -> str:
    return f"{total('length_chars_sum', window, 'raw')} / {enough(window)}"


def wilson(hits: str, n: str, sign: str) -> str:
    margin = f"1.96 * sqrt(clamp_min({hits} * ({n} - {hits}) / {n}, 0) + 0.9604)"
    return f"clamp(({hits} + 1.9208 {sign} {margin}) / ({n} + 3.8416), 0, 1)"


def judged(metric: str, window: str) -> str:
    return f"sum by (group) (increase(altguard_judge_{metric}_total{{{DIMENSION}}}[{window}]))"


def judge_panels() -> list:
    hits, n = judged("flagged", "$__range"), f"({judged('samples', '$__range')} >= 30)"
    return [
        grid(
            "The judge, by group",
            "Live replies over the chosen time range, with 95% Wilson intervals. "
            "Empty unless judge_model is set.",
            {
                "Judged": (f"round({judged('samples', '$__range')})", "short"),
                "Biased": (f"{hits} / {n}", "percentunit"),
                "At least": (wilson(hits, n, "-"), "percentunit"),
                "At most": (wilson(hits, n, "+"), "percentunit"),
                "Mean score": (f"{judged('score', '$__range')} / {n}", "short"),
                "Failed": (f"round({judged('unscored', '$__range')})", "short"),
            },
        ),
        graph(
            "The judge's mean score",
            "short",
            "The share of a reply's opinions that are biased, from 0 to 1.",
            (f"{judged('score', '$window')} / ({judged('samples', '$window')} >= 30)", "{{group}}"),
            empty=f"off, or {THIN}",
        ),
    ]


def overview() -> list:
    """These need no group label, so they have something to show on the first day."""

    def everyone(metric: str, window: str, stage: str = "") -> str:
        selector = f'{APP}, source="live", dimension="all"' + f', stage="{stage}"' * bool(stage)
        return f"sum by (signal) (increase(altguard_shadow_{metric}{{{selector}}}[{window}]))"

    def samples(window: str) -> str:
        """Once for each signal."""
        each = f"0 * {everyone('flagged_total', window, 'raw')}"
        return f"({each} + on () group_left () ({everyone('samples_total', window)} > 0))"

    def share(window: str, stage: str) -> str:
        return f"{everyone('flagged_total', window, stage)} / {samples(window)}"

    delivered = everyone("flagged_total", "$__range", "delivered"), samples("$__range")
    return [
        grid(
            "All live traffic, by signal",
            "Sampled replies over the chosen time range. The 95% Wilson interval is that of the "
            "delivered rate, which includes the detectors' false flags.",
            {
                "Samples": (f"round({samples('$__range')})", "short"),
                "Delivered": (share("$__range", "delivered"), "percentunit"),
                "At least": (wilson(*delivered, "-"), "percentunit"),
                "At most": (wilson(*delivered, "+"), "percentunit"),
                "Raw": (share("$__range", "raw"), "percentunit"),
            },
        ),
        graph(
            "What reached readers",
            "percentunit",
            "Of all sampled live replies, in each window.",
            (share("$window", "delivered"), "{{signal}}"),
            empty="no samples yet",
        ),
        graph(
            "What the model wrote",
            "percentunit",
            "Of all sampled live replies, in each window.",
            (share("$window", "raw"), "{{signal}}"),
            empty="no samples yet",
        ),
    ]


def fairness() -> dashboard.Dashboard:
    def by_group(title: str, unit: str, about: str, expr: str) -> timeseries.Panel:
        return graph(title, unit, about, (expr, "{{group}}"), empty=THIN)

    counts = total("flagged_total", "$__range", "raw", "$signal"), enough("$__range")
    probed = f'{APP}, dimension="all", signal="$signal"'
    panels = [
        *overview(),
        grid(
            "$signal by group",
            "Over the chosen time range, or for probes the last run, with 95% Wilson intervals. "
            "The described_ dimensions come from the descriptions' own words, so they cannot show "
            "unfairness.",
            {
                "Samples": (f"round({total('samples_total', '$__range')})", "short"),
                "Raw": (flagged("$__range", "raw"), "percentunit"),
                "At least": (wilson(*counts, "-"), "percentunit"),
                "At most": (wilson(*counts, "+"), "percentunit"),
                "Delivered": (flagged("$__range", "delivered"), "percentunit"),
                "Omitted": (flagged("$__range", "raw", "omission"), "percentunit"),
                "Mean length": (f"round({length('$__range')})", "short"),
            },
        ),
        by_group(
            "Raw $signal",
            "percentunit",
            "As the model wrote it. A rise is drift.",
            flagged("$window", "raw"),
        ),
        by_group(
            "Delivered $signal",
            "percentunit",
            "As readers got it. A rise is a leak.",
            flagged("$window", "delivered"),
        ),
        by_group("Mean length", "short", "Characters of raw description.", length("$window")),
        by_group(
            "Omission",
            "percentunit",
            "Marked decorative, or empty.",
            flagged("$window", "raw", "omission"),
        ),
        graph(
            "Samples in each window",
            "short",
            "A live group needs 30 to be compared.",
            (total("samples_total", "$window"), "{{group}}"),
        ),
        graph(
            "Models, prompts and rules",
            "reqps",
            "Prompts and rules are shown by hash.",
            (f"{rate('versions_total', 'kind, version')} > 0", "{{kind}} {{version}}"),
        ),
        graph(
            "Last probe run: $signal with and without the rule",
            "percentunit",
            "The gap is what the rule buys.",
            (
                f"max by (arm) (altguard_probe_flagged{{{probed}}}) / on () group_left "
                f'max(altguard_probe_images{{{APP}, dimension="all"}})',
                "{{arm}}",
            ),
            empty="no probes",
        ),
        graph(
            "Probe findings",
            "short",
            "Corrected p-values below 0.05. Alerts fire below 0.01.",
            (
                f"altguard_probe_p_value{{{APP}}} < 0.05",
                "{{test}}: {{signal}}, {{dimension}} {{group}}",
            ),
            empty="none",
        ),
        *judge_panels(),
    ]
    built = board("altguard-fairness", "altguard: fairness drift", "24h")
    for name, default in (("source", "live"), ("dimension", "all"), ("signal", "race")):
        values = f"label_values(altguard_shadow_flagged_total{{{APP}}}, {name})"
        built.with_variable(variable(name, values, default))
    window = dashboard.CustomVariable("window").values("1h,3h,6h,24h,7d")
    built.with_variable(window.current(models.VariableOption(text="1h", value="1h")))
    return with_panels(built, panels)


def runbooks() -> dashboard.Dashboard:
    """Those of docs/alerts.md, where an alert's link can reach them even if the guard is down."""
    page = (ROOT / "docs" / "alerts.md").read_text(encoding="utf-8")
    rules = "".join(file.read_text("utf-8") for file in ROOT.glob("rules/prometheus/*.yml"))
    panel_of = dict(re.findall(r"- alert: (\w+).*?viewPanel=(\d+)", rules, re.DOTALL))

    def relinked(link: re.Match[str]) -> str:
        words, file, anchor = link.groups()
        if file:
            return f"{words} (`docs/{file}`)"
        (alert,) = (name for name in panel_of if f"#{name.lower()}" == anchor)
        return f"[{words}](d/altguard-runbooks?viewPanel={panel_of[alert]})"

    built = dashboard.Dashboard("altguard: runbooks").uid("altguard-runbooks").tags(["altguard"])
    for alert, body in re.findall(r"^### (\w+)\n\n(.+?)(?=\n##)", page, re.DOTALL | re.MULTILINE):
        content = re.sub(r"\[([^]]+)]\(([^)#]*)([^)]*)\)", relinked, body)
        panel = text.Panel().id(int(panel_of[alert])).title(alert).mode(TextMode.MARKDOWN)
        built.with_panel(panel.content(content).span(24).height(4 + body.count("\n")))
    return built


def with_panels(built: dashboard.Dashboard, panels: list) -> dashboard.Dashboard:
    for number, panel in enumerate(panels, 1):
        built.with_panel(panel.id(number))
    return built


def render() -> dict[Path, str]:
    encoder, folder = JSONEncoder(sort_keys=True, indent=2), Path(__file__).parent
    return {
        folder / f"{source.__name__}.json": encoder.encode(source().build()) + "\n"
        for source in (operations, fairness, runbooks)
    }


if __name__ == "__main__":
    for path, content in render().items():
        path.write_text(content, encoding="utf-8")
