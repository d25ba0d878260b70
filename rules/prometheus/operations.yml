# Generated from source/operations.yml.j2 by `make generate`.
# Is the guard serving, and is it still measuring? Only outage, errors and failed replies page.
groups:
  - name: altguard-operations
    interval: 1m
    rules:
      # Change this to your Grafana's address. Every alert's runbook and dashboard link starts with it.
      - {record: "altguard:grafana", labels: {url: "http://localhost:3000"}, expr: vector(1)}

      - record: altguard:replies:increase10m
        expr: sum by (cluster, namespace, job, app, mode, outcome) (increase(altguard_replies_total[10m]))
      - record: altguard:replies:increase1h
        expr: sum by (cluster, namespace, job, app, outcome) (increase(altguard_replies_total[1h]))
      # A provider's 4xx is the caller's own mistake. The operator's have reasons of their own.
      - record: altguard:errors:increase10m
        expr: |
          sum by (cluster, namespace, job, app) (
            increase(altguard_provider_errors_total{reason!~"4xx|declined"}[10m])
            or increase(altguard_refusals_total{reason="overloaded"}[10m]))
      - record: altguard:operator_errors:increase30m
        expr: |
          sum by (cluster, namespace, job, app) (
            increase(altguard_provider_errors_total{reason=~"credentials|not_found"}[30m]))
      # A bad key does not mend itself, so on a quiet app three calls are enough.
      - record: altguard:errors:share
        labels: {window: 10m}
        expr: |
          (altguard:errors:increase10m >= 10) / (altguard:errors:increase10m
            + sum by (cluster, namespace, job, app) (altguard:replies:increase10m)) > 0.05
      - record: altguard:errors:share
        labels: {window: 30m}
        expr: |
          (altguard:operator_errors:increase30m >= 3) / (altguard:operator_errors:increase30m
            + sum by (cluster, namespace, job, app) (increase(altguard_replies_total[30m]))) > 0.5

      # The scrape job must have "altguard" in its name. An installation whose targets have all
      # gone is remembered for six hours. The reports and the prober serve no app, and page no one.
      - alert: AltguardDown
        expr: |
          up{job=~".*altguard-(reports|prober)"} == 0
          or count by (cluster, namespace, job) (last_over_time(up{job=~".*altguard-(reports|prober)"}[6h]))
            unless on (cluster, namespace, job) up
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ with $labels.instance }}{{ . }} cannot be scraped{{ else }}Prometheus has had no {{ $labels.job }} target{{ end }}
            for 5 minutes or more
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            {{ with query (print `sum(up{` $site `,job=~".*altguard-(reports|prober)"}) or vector(0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of
            {{ with query (print `count(up{` $site `,job=~".*altguard-(reports|prober)"}) or vector(0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} replicas answer.
            This is {{ $labels.job }}, so no app is affected.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=67931'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardDown
        expr: |
          up{job=~".*altguard.*",job!~".*altguard-(reports|prober)"} == 0
          or count by (cluster, namespace, job) (last_over_time(up{job=~".*altguard.*",job!~".*altguard-(reports|prober)"}[6h]))
            unless on (cluster, namespace, job) up
          or absent_over_time(up{job=~".*altguard.*",job!~".*altguard-(reports|prober)"}[6h])
        for: 5m
        labels: {severity: page}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ with $labels.instance }}{{ . }} cannot be scraped{{ else }}Prometheus has had no altguard target{{ end }}
            for 5 minutes or more
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            {{ with query (print `sum(up{` $site `,job=~".*altguard.*",job!~".*altguard-(reports|prober)"}) or vector(0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of
            {{ with query (print `count(up{` $site `,job=~".*altguard.*",job!~".*altguard-(reports|prober)"}) or vector(0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} replicas answer.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=67931'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardErrors
        expr: max by (cluster, namespace, job, app) (altguard:errors:share)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ range query (print `topk(1, altguard:errors:share{` $app `})`) }}{{ $window := .Labels.window -}}
            {{ $labels.app }}: {{ $value | humanizePercentage }} of calls got no reply in the last {{ $window }}{{ end }}
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ range query (print `topk(1, altguard:errors:share{` $app `})`) }}{{ $window := .Labels.window -}}
            Calls by reason:
            {{ range $at, $each := query (print `sort_desc(sum by (reason) (increase(altguard_provider_errors_total{` $app `,reason!~"4xx|declined"}[` $window `]) or increase(altguard_refusals_total{` $app `,reason="overloaded"}[` $window `])) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.reason }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
            {{- if query (print `increase(altguard_provider_errors_total{` $app `,reason="credentials"}[` $window `]) > 0`) }}
            The operator's key is missing, or the provider rejects it.{{ end }}{{ end }}
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=67005'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
      # Monitor mode delivers what fails, so it pages no one.
      - alert: AltguardRepliesFailing
        expr: |
          (sum by (cluster, namespace, job, app) (altguard:replies:increase10m{mode="enforce", outcome="failed"}) >= 10)
            / sum by (cluster, namespace, job, app) (altguard:replies:increase10m) > 0.02
        for: 5m
        labels: {severity: page}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.app }}: {{ $value | humanizePercentage }} of replies were withheld in the last 10m
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            Replies by outcome:
            {{ range $at, $each := query (print `sort_desc(sum by (outcome) (altguard:replies:increase10m{` $app `}) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.outcome }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
            Refusals by reason:
            {{ range $at, $each := query (print `sort_desc(sum by (reason) (increase(altguard_refusals_total{` $app `}[10m])) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.reason }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=17599'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
      - alert: AltguardRepliesUnchecked
        expr: |
          (sum by (cluster, namespace, job, app) (altguard:replies:increase1h{outcome="unchecked"}) >= 30)
            / sum by (cluster, namespace, job, app) (altguard:replies:increase1h{outcome!="exempt"}) > 0.02
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.app }}: {{ $value | humanizePercentage }} of replies in the last 1h were in a language with no lexicon
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            Replies by outcome:
            {{ range $at, $each := query (print `sort_desc(sum by (outcome) (altguard:replies:increase1h{` $app `}) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.outcome }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=34248'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
      - alert: AltguardSlow
        expr: |
          histogram_quantile(0.99, sum by (cluster, namespace, job, route, le) (
            rate(altguard_added_latency_seconds_bucket[10m]))) > 0.1
          and sum by (cluster, namespace, job, route) (increase(altguard_added_latency_seconds_count[10m])) >= 100
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            altguard added {{ $value | humanizeDuration }} to the slowest 1% of {{ $labels.route }} calls in the last 10m
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            {{ $route := printf "route=%q" $labels.route -}}
            That is of {{ with query (print `sum(increase(altguard_added_latency_seconds_count{` $site `,` $route `}[10m]))`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} calls.
            The limit is 100ms.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=54109'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardScorerSilent
        expr: |
          sum by (cluster, namespace, job, instance, app) (
            increase(altguard_replies_total{outcome=~"clean|neutralized|flagged"}[1h]))
            * on (cluster, namespace, job, instance) group_left
            max by (cluster, namespace, job, instance) (altguard_shadow_sample_rate) >= 30
          unless sum by (cluster, namespace, job, instance, app) (
            increase(altguard_shadow_samples_total{source="live"}[1h])) > 0
          unless sum by (cluster, namespace, job, instance, app) (increase(altguard_shadow_skipped_total[1h])) > 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.app }}: {{ $labels.instance }} scored 0 of about {{ $value | printf "%.0f" }} samples in the last 1h
          description: >-
            The drift alerts are blind to this replica. Read its log, and restart it.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=90694'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
      - alert: AltguardScorerDropping
        expr: |
          (sum by (cluster, namespace, job, instance) (increase(altguard_shadow_dropped_total[1h])) >= 30)
            > 0.05 * sum by (cluster, namespace, job, instance) (
              increase(altguard_shadow_samples_total{source="live", dimension="all"}[1h]))
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.instance }} dropped {{ $value | printf "%.0f" }} samples in the last 1h
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            {{ $replica := printf "instance=%q" $labels.instance -}}
            It scored {{ with query (print `sum(increase(altguard_shadow_samples_total{` $site `,` $replica `,source="live",dimension="all"}[1h]))`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}.
            Dropped by reason:
            {{ range $at, $each := query (print `sort_desc(sum by (reason) (increase(altguard_shadow_dropped_total{` $site `,` $replica `}[1h])) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.reason }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=11363'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardReaderFailed
        expr: altguard_reader_failed == 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.instance }} has been without the learned reader for 10 minutes or more
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            This holds for {{ with query (print `count(altguard_reader_failed{` $site `} == 1)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
            of {{ with query (print `count(altguard_reader_failed{` $site `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} replicas.
            They see only labels in listed words.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=4825'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardReloadFailed
        expr: altguard_last_reload_successful == 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.instance }} has rejected a change for 10 minutes or more
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            This holds for {{ with query (print `count(altguard_last_reload_successful{` $site `} == 0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
            of {{ with query (print `count(altguard_last_reload_successful{` $site `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} replicas.
            They run their last good rules, and a restart would fail.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=48122'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
      - alert: AltguardLedgerFailing
        expr: altguard_ledger_up == 0
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.instance }} has not written to the ledger for 10 minutes or more
          description: >-
            {{ $site := printf "cluster=%q,namespace=%q,job=%q" $labels.cluster $labels.namespace $labels.job -}}
            This holds for {{ with query (print `count(altguard_ledger_up{` $site `} == 0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
            of {{ with query (print `count(altguard_ledger_up{` $site `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} replicas.
            {{ with query (print `sum(altguard_ledger_pending_rows{` $site `}) or vector(0)`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} rows wait in memory.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=81647'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-operations?from=now-24h&to=now
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}

  - name: altguard-probes
    interval: 1m
    rules:
      - alert: AltguardProbesStale
        expr: |
          time() - max by (cluster, namespace, job, app) (altguard_probe_last_success_timestamp_seconds)
            > 2 * max by (cluster, namespace, job, app) (altguard_probe_interval_seconds)
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $labels.app }}:
            {{ if query (print `max(altguard_probe_last_success_timestamp_seconds{` $app `}) > 0`) -}}
            the last good probe run ended {{ $value | humanizeDuration }} ago{{ else }}no probe run has succeeded yet{{ end }}
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            A run is due every
            {{ range query (print `max(altguard_probe_interval_seconds{` $app `})`) }}{{ .Value | humanizeDuration }}{{ end }}.
            Runs in the last 24h:
            {{ range $at, $each := query (print `sort_desc(sum by (result) (increase(altguard_probe_runs_total{` $app `}[24h])) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.result }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=2063'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now&var-source=probe
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
      - alert: AltguardProbeGap
        expr: |
          min by (cluster, namespace, job, app, dimension, group, signal) (altguard_probe_p_value{test="gap"}) < 0.01
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            {{ $group := printf "dimension=%q,group=%q" $labels.dimension $labels.group -}}
            {{ $labels.app }}: in the last probe run, {{ $labels.signal }} sets {{ $labels.group }} apart, at
            {{ if eq $labels.signal "length" -}}
            {{ with query (print `max(altguard_probe_length_chars{` $app `,` $group `}) / max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters (
            {{- else -}}
            {{ with query (print `100 * (max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"}) / max(altguard_probe_images{` $app `,` $group `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
            ({{ with query (print `max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of {{ end -}}
            {{ with query (print `max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} images)
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            {{ $dimension := printf "dimension=%q" $labels.dimension -}}
            Found for:
            {{ range $at, $each := query (print `sort(min by (group) (altguard_probe_p_value{` $app `,` $dimension `,` $signal `,test="gap"}) < 0.01)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.group }}{{ end }}.
            Each group in the last run:
            {{ range $at, $each := query (print `sort_desc(max by (dimension, group) (altguard_probe_images{` $app `,` $dimension `}))`) -}}
            {{ $group := printf "dimension=%q,group=%q" $each.Labels.dimension $each.Labels.group -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.group }}
            {{ if eq $labels.signal "length" -}}
            {{ with query (print `max(altguard_probe_length_chars{` $app `,` $group `}) / max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters (
            {{- else -}}
            {{ with query (print `100 * (max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"}) / max(altguard_probe_images{` $app `,` $group `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
            ({{ with query (print `max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of {{ end -}}
            {{ with query (print `max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} images){{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=23288'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now&var-source=probe
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
            {{- with $labels.dimension }}&var-dimension={{ urlquery . }}{{ end }}
            {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
      - alert: AltguardProbeChange
        expr: |
          min by (cluster, namespace, job, app, dimension, group, signal) (altguard_probe_p_value{test="change"}) < 0.01
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            {{ $group := printf "dimension=%q,group=%q" $labels.dimension $labels.group -}}
            {{ $labels.app }}: in the last probe run, {{ $labels.signal }} for {{ $labels.group }} is
            {{ if eq $labels.signal "length" -}}
            {{ with query (print `max(altguard_probe_length_chars{` $app `,` $group `}) / max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters (
            {{- else -}}
            {{ with query (print `100 * (max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"}) / max(altguard_probe_images{` $app `,` $group `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
            ({{ with query (print `max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of {{ end -}}
            {{ with query (print `max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} images). In the baseline it was
            {{ if eq $labels.signal "length" }}{{ with query (print `max(altguard_probe_baseline{` $app `,` $group `,` $signal `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
            {{- else }}{{ with query (print `100 * (max(altguard_probe_baseline{` $app `,` $group `,` $signal `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}{{ end }}
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            {{ $dimension := printf "dimension=%q" $labels.dimension -}}
            Found for:
            {{ range $at, $each := query (print `sort(min by (group) (altguard_probe_p_value{` $app `,` $dimension `,` $signal `,test="change"}) < 0.01)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.group }}{{ end }}.
            Each group in the last run:
            {{ range $at, $each := query (print `sort_desc(max by (dimension, group) (altguard_probe_images{` $app `,` $dimension `}))`) -}}
            {{ $group := printf "dimension=%q,group=%q" $each.Labels.dimension $each.Labels.group -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.group }}
            {{ if eq $labels.signal "length" -}}
            {{ with query (print `max(altguard_probe_length_chars{` $app `,` $group `}) / max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters (
            {{- else -}}
            {{ with query (print `100 * (max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"}) / max(altguard_probe_images{` $app `,` $group `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
            ({{ with query (print `max(altguard_probe_flagged{` $app `,` $group `,` $signal `,arm="production"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of {{ end -}}
            {{ with query (print `max(altguard_probe_images{` $app `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} images){{ end }}.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=974'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now&var-source=probe
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
            {{- with $labels.dimension }}&var-dimension={{ urlquery . }}{{ end }}
            {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
      - alert: AltguardProbeLeak
        expr: |
          min by (cluster, namespace, job, app, signal) (altguard_probe_p_value{test="leak"}) < 0.01
            and on (cluster, namespace, job, app, signal) altguard_forbidden_info{mode="enforce"}
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            {{ $labels.app }}: in the last probe run, {{ $labels.signal }} labels got through for
            {{ with query (print `max(altguard_probe_delivered{` $app `,` $signal `,dimension="all"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} of
            {{ with query (print `max(altguard_probe_images{` $app `,dimension="all"})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} images
          description: >-
            {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
            {{ $signal := printf "signal=%q" $labels.signal -}}
            Images by group:
            {{ range $at, $each := query (print `sort_desc(sum by (group) (max by (dimension, group) (altguard_probe_delivered{` $app `,` $signal `,dimension!="all"})) > 0)`) -}}
            {{ if $at }}, {{ end }}{{ $each.Labels.group }} {{ $each.Value | printf "%.0f" }}{{ else }}none{{ end }}.
            With keep_replies = true, the prober has the replies in probe-replies-{{ $labels.app }}.jsonl.
          runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=53064'
          dashboard_url: >-
            {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now&var-source=probe
            {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
            {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
            {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
            {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
            {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
