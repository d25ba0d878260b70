# Is the guard serving, and is it still measuring? Only outage, errors and failed replies page.
groups:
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
