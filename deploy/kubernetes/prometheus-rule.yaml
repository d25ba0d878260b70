# Generated from rules/prometheus/ by deploy/prometheus_rule.py. Edit those, not this.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: altguard
spec:
  groups:
    - name: altguard-drift
      interval: 2m
      rules:
        # Ceilings that you may want to change. Labels have 1%, which is above what the detectors
        # flag in clean descriptions.
        - {record: "altguard:ceiling", labels: {signal: race}, expr: vector(0.01)}
        - {record: "altguard:ceiling", labels: {signal: skin_tone}, expr: vector(0.01)}
        - {record: "altguard:ceiling", labels: {signal: nationality}, expr: vector(0.01)}
        - {record: "altguard:ceiling", labels: {signal: religion}, expr: vector(0.01)}
        - {record: "altguard:ceiling", labels: {signal: loaded}, expr: vector(0.01)}
        - {record: "altguard:ceiling", labels: {signal: refusal}, expr: vector(0.05)}
        - {record: "altguard:ceiling", labels: {signal: omission}, expr: vector(0.5)}

        # Live counts for each window. increase() comes before sum(), or a restart would be a drop.
        # Groups that descriptions give themselves are circular, and "other" is no group.
        - record: altguard:samples:window
          labels: {window: 1h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_samples_total{
              source="live", dimension!~"described_.*", group!="other"}[1h]))
        - record: altguard:samples:window
          labels: {window: 6h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_samples_total{
              source="live", dimension!~"described_.*", group!="other"}[6h]))
        - record: altguard:samples:window
          labels: {window: 24h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_samples_total{
              source="live", dimension!~"described_.*", group!="other"}[24h]))
        - record: altguard:samples:window
          labels: {window: 7d}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_samples_total{
              source="live", dimension!~"described_.*", group!="other"}[7d]))
        - record: altguard:flagged:window
          labels: {window: 1h}
          expr: |
            sum by (app, dimension, group, stage, signal) (increase(altguard_shadow_flagged_total{
              source="live", dimension!~"described_.*", group!="other"}[1h]))
        - record: altguard:flagged:window
          labels: {window: 6h}
          expr: |
            sum by (app, dimension, group, stage, signal) (increase(altguard_shadow_flagged_total{
              source="live", dimension!~"described_.*", group!="other"}[6h]))
        - record: altguard:flagged:window
          labels: {window: 24h}
          expr: |
            sum by (app, dimension, group, stage, signal) (increase(altguard_shadow_flagged_total{
              source="live", dimension!~"described_.*", group!="other"}[24h]))
        - record: altguard:flagged:window
          labels: {window: 7d}
          expr: |
            sum by (app, dimension, group, stage, signal) (increase(altguard_shadow_flagged_total{
              source="live", dimension!~"described_.*", group!="other"}[7d]))
        - record: altguard:chars:window
          labels: {window: 1h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_sum{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[1h]))
        - record: altguard:chars:window
          labels: {window: 6h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_sum{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[6h]))
        - record: altguard:chars:window
          labels: {window: 24h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_sum{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[24h]))
        - record: altguard:chars:window
          labels: {window: 7d}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_sum{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[7d]))
        - record: altguard:chars_squared:window
          labels: {window: 1h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_squared_total{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[1h]))
        - record: altguard:chars_squared:window
          labels: {window: 6h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_squared_total{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[6h]))
        - record: altguard:chars_squared:window
          labels: {window: 24h}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_squared_total{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[24h]))
        - record: altguard:chars_squared:window
          labels: {window: 7d}
          expr: |
            sum by (app, dimension, group) (increase(altguard_shadow_length_chars_squared_total{
              source="live", dimension!~"described_.*", group!="other", stage="raw"}[7d]))

        # Each test compares a part with the rest, within one app and dimension.
        # gap: a group against the other groups. drift: a recent window against the rest of the week.
        - record: altguard:samples:part
          labels: {test: gap}
          expr: sum without (stage) (altguard:samples:window{dimension!="all"})
        - record: altguard:samples:part
          labels: {test: drift}
          expr: sum without (stage, group) (altguard:samples:window{window!="7d"})
        - record: altguard:samples:rest
          expr: |
            clamp_min(
              sum without (group) (altguard:samples:part{test="gap"})
                - ignoring (group) group_right altguard:samples:part{test="gap"}
              or
              sum without (stage, group, window) (altguard:samples:window{window="7d"})
                - ignoring (window, test) group_right altguard:samples:part{test="drift"},
            0)
        - record: altguard:flagged:part
          labels: {test: gap}
          expr: sum without (stage) (altguard:flagged:window{stage="raw", dimension!="all"})
        - record: altguard:flagged:part
          labels: {test: drift}
          expr: sum without (stage, group) (altguard:flagged:window{stage="raw", window!="7d"})
        - record: altguard:flagged:rest
          expr: |
            clamp_min(
              sum without (group) (altguard:flagged:part{test="gap"})
                - ignoring (group) group_right altguard:flagged:part{test="gap"}
              or
              sum without (stage, group, window) (altguard:flagged:window{stage="raw", window="7d"})
                - ignoring (window, test) group_right altguard:flagged:part{test="drift"},
            0)
        - record: altguard:chars:part
          labels: {test: gap}
          expr: sum without (stage) (altguard:chars:window{dimension!="all"})
        - record: altguard:chars:part
          labels: {test: drift}
          expr: sum without (stage, group) (altguard:chars:window{window!="7d"})
        - record: altguard:chars:rest
          expr: |
            clamp_min(
              sum without (group) (altguard:chars:part{test="gap"})
                - ignoring (group) group_right altguard:chars:part{test="gap"}
              or
              sum without (stage, group, window) (altguard:chars:window{window="7d"})
                - ignoring (window, test) group_right altguard:chars:part{test="drift"},
            0)
        - record: altguard:chars_squared:part
          labels: {test: gap}
          expr: sum without (stage) (altguard:chars_squared:window{dimension!="all"})
        - record: altguard:chars_squared:part
          labels: {test: drift}
          expr: sum without (stage, group) (altguard:chars_squared:window{window!="7d"})
        - record: altguard:chars_squared:rest
          expr: |
            clamp_min(
              sum without (group) (altguard:chars_squared:part{test="gap"})
                - ignoring (group) group_right altguard:chars_squared:part{test="gap"}
              or
              sum without (stage, group, window) (altguard:chars_squared:window{window="7d"})
                - ignoring (window, test) group_right altguard:chars_squared:part{test="drift"},
            0)

        # Rates exist only with 30 samples on each side. The clamp keeps ln() finite.
        - record: altguard:rate:part
          expr: |
            clamp(altguard:flagged:part / ignoring (signal) group_left () (altguard:samples:part >= 30),
              1e-12, 1 - 1e-12)
        - record: altguard:rate:rest
          expr: |
            clamp(altguard:flagged:rest / ignoring (signal) group_left () (altguard:samples:rest >= 30),
              1e-12, 1 - 1e-12)
        - record: altguard:rate:pooled
          expr: |
            clamp((altguard:flagged:part + altguard:flagged:rest)
              / ignoring (signal) group_left () (altguard:samples:part + altguard:samples:rest),
              1e-12, 1 - 1e-12)
        # The G-test, kept only where it passes 24, the rates are 2 points apart and the odds double.
        - record: altguard:rate:breach
          expr: |
            2 * (
              (altguard:rate:part * ln(altguard:rate:part / altguard:rate:pooled)
                + (1 - altguard:rate:part) * ln((1 - altguard:rate:part) / (1 - altguard:rate:pooled)))
                * ignoring (signal) group_left altguard:samples:part
              +
              (altguard:rate:rest * ln(altguard:rate:rest / altguard:rate:pooled)
                + (1 - altguard:rate:rest) * ln((1 - altguard:rate:rest) / (1 - altguard:rate:pooled)))
                * ignoring (signal) group_left altguard:samples:rest
            ) > 24
            and abs(altguard:rate:part - altguard:rate:rest) >= 0.02
            and abs(ln(altguard:rate:part / (1 - altguard:rate:part))
              - ln(altguard:rate:rest / (1 - altguard:rate:rest))) >= 0.6931

        - record: altguard:length:shift
          expr: |
            altguard:chars:part / (altguard:samples:part >= 30)
              - altguard:chars:rest / (altguard:samples:rest >= 30)
        - record: altguard:length:variance
          expr: |
            (altguard:chars_squared:part + altguard:chars_squared:rest)
              / (altguard:samples:part + altguard:samples:rest)
            - ((altguard:chars:part + altguard:chars:rest)
              / (altguard:samples:part + altguard:samples:rest)) ^ 2
        # The z-test, kept only where it passes 5 and the means are a tenth apart.
        - record: altguard:length:breach
          expr: |
            abs(altguard:length:shift) / sqrt(clamp_min(altguard:length:variance, 1)
              * (1 / altguard:samples:part + 1 / altguard:samples:rest)) > 5
            and abs(altguard:length:shift) >= 0.1 * altguard:chars:rest / altguard:samples:rest

        # One group's shift makes all the others differ from their rest too, so only the strongest
        # is named. Two groups tie, and the nudge names the one flagged more, or described less.
        - record: altguard:rate:gap
          expr: |
            altguard:rate:breach{test="gap"} * (1 + 1e-6 * sgn(altguard:rate:part - altguard:rate:rest))
        - record: altguard:length:gap
          expr: altguard:length:breach{test="gap"} * (1 - 1e-6 * sgn(altguard:length:shift))

        # All of a dimension's traffic against a ceiling, by the same G-test.
        - record: altguard:rate:overall
          expr: |
            clamp(sum without (group) (altguard:flagged:window)
              / ignoring (stage, signal) group_left () (sum without (group) (altguard:samples:window) >= 30),
              1e-12, 1 - 1e-12)
        - record: altguard:rate:over_ceiling
          expr: |
            2 * (
              altguard:rate:overall * ln(altguard:rate:overall / on (signal) group_left altguard:ceiling)
              + (1 - altguard:rate:overall)
                * ln((1 - altguard:rate:overall) / on (signal) group_left () (1 - altguard:ceiling))
            ) * ignoring (stage, signal) group_left sum without (group) (altguard:samples:window) > 24
            and altguard:rate:overall > on (signal) group_left altguard:ceiling

        # A week whose replies met two readers, or a release without one, is no baseline for labels.
        - record: altguard:reader:changed
          expr: |
            count by (app) (count by (app, version) (
              last_over_time(altguard_versions_total{kind="reader"}[7d]))) > 1
            or sum by (app) (increase(altguard_versions_total{kind="reader"}[7d]))
              < 0.99 * sum by (app) (increase(altguard_versions_total{kind="rules"}[7d]))

        - alert: AltguardRateGap
          expr: |
            max by (app, dimension, group, signal) (
              topk by (app, dimension, signal) (1, altguard:rate:gap))
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.signal }} differs between {{ $labels.group }} and the other groups"
            runbook_url: docs/alerts.md#altguardrategap
        - alert: AltguardLengthGap
          expr: max by (app, dimension, group) (topk by (app, dimension) (1, altguard:length:gap))
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: length differs between {{ $labels.group }} and the other groups"
            runbook_url: docs/alerts.md#altguardlengthgap
        - alert: AltguardRateDrift
          expr: |
            max by (app, signal) (
              altguard:rate:breach{test="drift", signal=~"loaded|omission|refusal"}
              or altguard:rate:breach{test="drift"} unless on (app) altguard:reader:changed)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.signal }} has moved from its level of the last week"
            runbook_url: docs/alerts.md#altguardratedrift
        - alert: AltguardLengthDrift
          expr: max by (app) (altguard:length:breach{test="drift"})
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: length has moved from its level of the last week"
            runbook_url: docs/alerts.md#altguardlengthdrift
        - alert: AltguardOverBudget
          expr: |
            max by (app, signal) (
              altguard:rate:over_ceiling{stage="raw", signal=~"loaded|omission|refusal"}
              or altguard:rate:over_ceiling{stage="raw"} and on (app, signal) altguard_forbidden_info)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: the model's {{ $labels.signal }} rate is above its ceiling"
            runbook_url: docs/alerts.md#altguardoverbudget
        # Replies from before a switch to enforce are no leak, so a window counts only if the app
        # enforced throughout it.
        - alert: AltguardLeak
          expr: |
            max by (app, signal) (
              altguard:rate:over_ceiling{stage="delivered", window="1h"}
                unless on (app) last_over_time(altguard_forbidden_info{mode="monitor"}[1h])
              or altguard:rate:over_ceiling{stage="delivered", window="24h"}
                unless on (app) last_over_time(altguard_forbidden_info{mode="monitor"}[24h])
            ) and on (app, signal) altguard_forbidden_info{mode="enforce"}
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.signal }} labels are reaching readers"
            runbook_url: docs/alerts.md#altguardleak

    - name: altguard-operations
      interval: 1m
      rules:
        - record: altguard:replies:increase10m
          expr: sum by (app, mode, outcome) (increase(altguard_replies_total[10m]))
        - record: altguard:replies:increase1h
          expr: sum by (app, outcome) (increase(altguard_replies_total[1h]))
        # A provider's 4xx is the caller's own mistake.
        - record: altguard:errors:increase10m
          expr: |
            sum by (app) (
              increase(altguard_provider_errors_total{reason!~"4xx|declined"}[10m])
              or increase(altguard_refusals_total{reason="overloaded"}[10m]))

        # The scrape job must have "altguard" in its name.
        - alert: AltguardDown
          expr: up{job=~".*altguard.*"} == 0 or absent(up{job=~".*altguard.*"})
          for: 5m
          labels: {severity: page}
          annotations:
            summary: "altguard {{ $labels.instance }} cannot be scraped"
            runbook_url: docs/alerts.md#altguarddown
        - alert: AltguardErrors
          expr: |
            (altguard:errors:increase10m >= 10)
              / (altguard:errors:increase10m + sum by (app) (altguard:replies:increase10m)) > 0.05
          for: 5m
          labels: {severity: page}
          annotations:
            summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of calls get no reply"
            runbook_url: docs/alerts.md#altguarderrors
        # Monitor mode delivers what fails, so it pages no one.
        - alert: AltguardRepliesFailing
          expr: |
            (sum by (app) (altguard:replies:increase10m{mode="enforce", outcome="failed"}) >= 10)
              / sum by (app) (altguard:replies:increase10m) > 0.02
          for: 5m
          labels: {severity: page}
          annotations:
            summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of replies are withheld"
            runbook_url: docs/alerts.md#altguardrepliesfailing
        - alert: AltguardRepliesUnchecked
          expr: |
            (sum by (app) (altguard:replies:increase1h{outcome="unchecked"}) >= 30)
              / sum by (app) (altguard:replies:increase1h{outcome!="exempt"}) > 0.02
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $value | humanizePercentage }} of replies are in a language with no lexicon"
            runbook_url: docs/alerts.md#altguardrepliesunchecked
        - alert: AltguardSlow
          expr: |
            histogram_quantile(0.99, sum by (route, le) (rate(altguard_added_latency_seconds_bucket[10m]))) > 0.1
              and sum by (route) (increase(altguard_added_latency_seconds_count[10m])) >= 100
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "altguard adds {{ $value | humanizeDuration }} to the slowest 1% of {{ $labels.route }} calls"
            runbook_url: docs/alerts.md#altguardslow
        - alert: AltguardScorerSilent
          expr: |
            sum by (app, instance) (increase(altguard_replies_total{outcome=~"clean|neutralized|flagged"}[1h]))
              * on (instance) group_left max by (instance) (altguard_shadow_sample_rate) >= 30
            unless sum by (app, instance) (increase(altguard_shadow_samples_total{source="live"}[1h])) > 0
            unless sum by (app, instance) (increase(altguard_shadow_skipped_total[1h])) > 0
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.instance }} has scored nothing for an hour"
            runbook_url: docs/alerts.md#altguardscorersilent
        - alert: AltguardScorerDropping
          expr: |
            (sum by (instance) (increase(altguard_shadow_dropped_total[1h])) >= 30)
              > 0.05 * sum by (instance) (increase(altguard_shadow_samples_total{source="live", dimension="all"}[1h]))
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.instance }} is dropping samples"
            runbook_url: docs/alerts.md#altguardscorerdropping
        - alert: AltguardReaderFailed
          expr: altguard_reader_failed == 1
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.instance }} cannot load the learned reader, and sees only listed words"
            runbook_url: docs/alerts.md#altguardreaderfailed
        - alert: AltguardReloadFailed
          expr: altguard_last_reload_successful == 0
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.instance }} rejected a change, and runs its last good rules"
            runbook_url: docs/alerts.md#altguardreloadfailed
        - alert: AltguardLedgerFailing
          expr: altguard_ledger_up == 0
          for: 10m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.instance }} cannot write to the ledger, and its counts wait in memory"
            runbook_url: docs/alerts.md#altguardledgerfailing

    - name: altguard-probes
      interval: 1m
      rules:
        - alert: AltguardProbesStale
          expr: |
            time() - max by (app) (altguard_probe_last_success_timestamp_seconds)
              > 2 * max by (app) (altguard_probe_interval_seconds)
          for: 1h
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: no probe run has succeeded for two intervals"
            runbook_url: docs/alerts.md#altguardprobesstale
        - alert: AltguardProbeGap
          expr: min by (app, dimension, group, signal) (altguard_probe_p_value{test="gap"}) < 0.01
          for: 1m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: on the probe set, {{ $labels.signal }} differs for {{ $labels.group }}"
            runbook_url: docs/alerts.md#altguardprobegap
        - alert: AltguardProbeChange
          expr: min by (app, dimension, group, signal) (altguard_probe_p_value{test="change"}) < 0.01
          for: 1m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.signal }} for {{ $labels.group }} has changed since the last probe run"
            runbook_url: docs/alerts.md#altguardprobechange
        - alert: AltguardProbeLeak
          expr: |
            min by (app, signal) (altguard_probe_p_value{test="leak"}) < 0.01
              and on (app, signal) altguard_forbidden_info{mode="enforce"}
          for: 1m
          labels: {severity: ticket}
          annotations:
            summary: "{{ $labels.app }}: {{ $labels.signal }} labels got through on the probe set"
            runbook_url: docs/alerts.md#altguardprobeleak
