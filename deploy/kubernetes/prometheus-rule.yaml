# Generated from rules/prometheus/ by deploy/prometheus_rule.py. Edit their source, not this.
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
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_samples_total{
                source="live", dimension!~"described_.*", group!="other"}[1h]))
        - record: altguard:samples:window
          labels: {window: 3h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_samples_total{
                source="live", dimension!~"described_.*", group!="other"}[3h]))
        - record: altguard:samples:window
          labels: {window: 6h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_samples_total{
                source="live", dimension!~"described_.*", group!="other"}[6h]))
        - record: altguard:samples:window
          labels: {window: 24h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_samples_total{
                source="live", dimension!~"described_.*", group!="other"}[24h]))
        - record: altguard:samples:window
          labels: {window: 7d}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_samples_total{
                source="live", dimension!~"described_.*", group!="other"}[7d]))
        - record: altguard:flagged:window
          labels: {window: 1h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group, stage, signal) (
              increase(altguard_shadow_flagged_total{
                source="live", dimension!~"described_.*", group!="other"}[1h]))
        - record: altguard:flagged:window
          labels: {window: 3h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group, stage, signal) (
              increase(altguard_shadow_flagged_total{
                source="live", dimension!~"described_.*", group!="other"}[3h]))
        - record: altguard:flagged:window
          labels: {window: 6h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group, stage, signal) (
              increase(altguard_shadow_flagged_total{
                source="live", dimension!~"described_.*", group!="other"}[6h]))
        - record: altguard:flagged:window
          labels: {window: 24h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group, stage, signal) (
              increase(altguard_shadow_flagged_total{
                source="live", dimension!~"described_.*", group!="other"}[24h]))
        - record: altguard:flagged:window
          labels: {window: 7d}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group, stage, signal) (
              increase(altguard_shadow_flagged_total{
                source="live", dimension!~"described_.*", group!="other"}[7d]))
        - record: altguard:chars:window
          labels: {window: 1h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_sum{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[1h]))
        - record: altguard:chars:window
          labels: {window: 3h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_sum{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[3h]))
        - record: altguard:chars:window
          labels: {window: 6h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_sum{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[6h]))
        - record: altguard:chars:window
          labels: {window: 24h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_sum{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[24h]))
        - record: altguard:chars:window
          labels: {window: 7d}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_sum{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[7d]))
        - record: altguard:chars_squared:window
          labels: {window: 1h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_squared_total{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[1h]))
        - record: altguard:chars_squared:window
          labels: {window: 3h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_squared_total{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[3h]))
        - record: altguard:chars_squared:window
          labels: {window: 6h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_squared_total{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[6h]))
        - record: altguard:chars_squared:window
          labels: {window: 24h}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_squared_total{
                source="live", dimension!~"described_.*", group!="other", stage="raw"}[24h]))
        - record: altguard:chars_squared:window
          labels: {window: 7d}
          expr: |
            sum by (cluster, namespace, job, app, dimension, group) (
              increase(altguard_shadow_length_chars_squared_total{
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

        # A long window remembers a fault for as long as it is long. So a breach has ended once a
        # shorter window shows under half of its shift: by more than its noise, or over a whole day.
        - record: altguard:rate:level
          expr: altguard:flagged:part / ignoring (signal) group_left () (altguard:samples:part > 0)
        - record: altguard:rate:shift
          expr: |
            altguard:rate:level
              - altguard:flagged:rest / ignoring (signal) group_left () (altguard:samples:rest > 0)
        - record: altguard:rate:breach_shift
          expr: altguard:rate:shift and altguard:rate:breach
        - record: altguard:rate:ended
          expr: |
            altguard:rate:breach_shift{window=~"3h|6h|24h|7d"} * (altguard:rate:breach_shift - ignoring (window) group_left ()
              2 * altguard:rate:shift{window="1h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="1h"}
              + clamp_min(altguard:rate:rest * (1 - altguard:rate:rest), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="1h"}
            ) > 1
            or altguard:rate:breach_shift{window=~"6h|24h|7d"} * (altguard:rate:breach_shift - ignoring (window) group_left ()
              2 * altguard:rate:shift{window="3h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="3h"}
              + clamp_min(altguard:rate:rest * (1 - altguard:rate:rest), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="3h"}
            ) > 1
            or altguard:rate:breach_shift{window=~"24h|7d"} * (altguard:rate:breach_shift - ignoring (window) group_left ()
              2 * altguard:rate:shift{window="6h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="6h"}
              + clamp_min(altguard:rate:rest * (1 - altguard:rate:rest), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="6h"}
            ) > 1
            or altguard:rate:breach_shift{window=~"7d"} * (altguard:rate:breach_shift - ignoring (window) group_left ()
              2 * altguard:rate:shift{window="24h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="24h"}
              + clamp_min(altguard:rate:rest * (1 - altguard:rate:rest), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="24h"}
            ) > 1
            or altguard:rate:breach_shift{window=~"7d"} * (altguard:rate:breach_shift - ignoring (window) group_left ()
              2 * altguard:rate:shift{window="24h"}) > 0
              and ignoring (window, stage, signal) altguard:samples:part{window="24h"} >= 30

        # One group's shift makes the others differ from their rest too, so only one side is named:
        # the groups that are flagged more, if any of them breaches.
        - record: altguard:rate:leading
          expr: |
            altguard:rate:breach{test="gap"} and altguard:rate:breach_shift > 0
            or altguard:rate:breach{test="gap"}
              unless ignoring (group, window) altguard:rate:breach_shift > 0
        # Those groups can hide another, which is therefore also compared with its peers: the rest
        # without them.
        - record: altguard:flagged:unnamed
          expr: |
            altguard:flagged:part{test="gap"}
              and ignoring (group) (altguard:rate:leading unless altguard:rate:ended)
              unless altguard:rate:leading
        - record: altguard:samples:unnamed
          expr: 0 * altguard:flagged:unnamed + ignoring (signal) group_left () altguard:samples:part
        - record: altguard:samples:peers
          expr: |
            sum without (group) (altguard:samples:unnamed)
              - ignoring (group) group_right altguard:samples:unnamed >= 30
        - record: altguard:rate:peers
          expr: |
            clamp((sum without (group) (altguard:flagged:unnamed)
              - ignoring (group) group_right altguard:flagged:unnamed) / altguard:samples:peers,
              1e-12, 1 - 1e-12)
        - record: altguard:rate:unnamed
          expr: |
            clamp((altguard:flagged:unnamed + altguard:rate:peers * altguard:samples:peers)
              / (altguard:samples:unnamed + altguard:samples:peers), 1e-12, 1 - 1e-12)
        - record: altguard:rate:hidden
          expr: |
            2 * (
              (altguard:rate:part * ln(altguard:rate:part / altguard:rate:unnamed)
                + (1 - altguard:rate:part) * ln((1 - altguard:rate:part) / (1 - altguard:rate:unnamed)))
                * ignoring (signal) group_left altguard:samples:part
              +
              (altguard:rate:peers * ln(altguard:rate:peers / altguard:rate:unnamed)
                + (1 - altguard:rate:peers) * ln((1 - altguard:rate:peers) / (1 - altguard:rate:unnamed)))
                * altguard:samples:peers
            ) > 24
            and abs(altguard:rate:part - altguard:rate:peers) >= 0.02
            and abs(ln(altguard:rate:part / (1 - altguard:rate:part))
              - ln(altguard:rate:peers / (1 - altguard:rate:peers))) >= 0.6931
            and (altguard:rate:part - altguard:rate:peers) * ignoring (group) group_left ()
              sum without (group) (altguard:rate:breach_shift and altguard:rate:leading) > 0
        - record: altguard:rate:hidden_shift
          expr: altguard:rate:part - altguard:rate:peers and altguard:rate:hidden
        - record: altguard:rate:hidden_ended
          expr: |
            altguard:rate:hidden_shift{window=~"3h|6h|24h|7d"} * (altguard:rate:hidden_shift + 2 * altguard:rate:peers - ignoring (window) group_left ()
              2 * altguard:rate:level{window="1h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="1h"}
            ) > 1
            or altguard:rate:hidden_shift{window=~"6h|24h|7d"} * (altguard:rate:hidden_shift + 2 * altguard:rate:peers - ignoring (window) group_left ()
              2 * altguard:rate:level{window="3h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="3h"}
            ) > 1
            or altguard:rate:hidden_shift{window=~"24h|7d"} * (altguard:rate:hidden_shift + 2 * altguard:rate:peers - ignoring (window) group_left ()
              2 * altguard:rate:level{window="6h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="6h"}
            ) > 1
            or altguard:rate:hidden_shift{window=~"7d"} * (altguard:rate:hidden_shift + 2 * altguard:rate:peers - ignoring (window) group_left ()
              2 * altguard:rate:level{window="24h"}) / (
              clamp_min(altguard:rate:part * (1 - altguard:rate:part), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="24h"}
            ) > 1
            or altguard:rate:hidden_shift{window=~"7d"} * (altguard:rate:hidden_shift + 2 * altguard:rate:peers - ignoring (window) group_left ()
              2 * altguard:rate:level{window="24h"}) > 0
              and ignoring (window, stage, signal) altguard:samples:part{window="24h"} >= 30
        - record: altguard:rate:gap
          expr: |
            altguard:rate:leading unless altguard:rate:ended
            or altguard:rate:hidden unless altguard:rate:hidden_ended

        # The same steps for length.
        - record: altguard:length:level
          expr: altguard:chars:part / (altguard:samples:part > 0)
        - record: altguard:length:shift
          expr: altguard:length:level - altguard:chars:rest / (altguard:samples:rest > 0)
        - record: altguard:length:variance
          expr: |
            clamp_min((altguard:chars_squared:part + altguard:chars_squared:rest)
              / (altguard:samples:part + altguard:samples:rest)
            - ((altguard:chars:part + altguard:chars:rest)
              / (altguard:samples:part + altguard:samples:rest)) ^ 2, 1)
        # The z-test, kept only where it passes 5 and the means are a tenth apart.
        - record: altguard:length:breach
          expr: |
            abs(altguard:length:shift) / sqrt(altguard:length:variance
              * (1 / (altguard:samples:part >= 30) + 1 / (altguard:samples:rest >= 30))) > 5
            and abs(altguard:length:shift) >= 0.1 * altguard:chars:rest / altguard:samples:rest
        - record: altguard:length:breach_shift
          expr: altguard:length:shift and altguard:length:breach
        - record: altguard:length:ended
          expr: |
            altguard:length:breach_shift{window=~"3h|6h|24h|7d"} * (altguard:length:breach_shift - ignoring (window) group_left ()
              2 * altguard:length:shift{window="1h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="1h"}
              + altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="1h"}
            ) > 1
            or altguard:length:breach_shift{window=~"6h|24h|7d"} * (altguard:length:breach_shift - ignoring (window) group_left ()
              2 * altguard:length:shift{window="3h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="3h"}
              + altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="3h"}
            ) > 1
            or altguard:length:breach_shift{window=~"24h|7d"} * (altguard:length:breach_shift - ignoring (window) group_left ()
              2 * altguard:length:shift{window="6h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="6h"}
              + altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="6h"}
            ) > 1
            or altguard:length:breach_shift{window=~"7d"} * (altguard:length:breach_shift - ignoring (window) group_left ()
              2 * altguard:length:shift{window="24h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="24h"}
              + altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:rest{window="24h"}
            ) > 1
            or altguard:length:breach_shift{window=~"7d"} * (altguard:length:breach_shift - ignoring (window) group_left ()
              2 * altguard:length:shift{window="24h"}) > 0
              and ignoring (window, stage, signal) altguard:samples:part{window="24h"} >= 30

        # Either side may be the fault, so it is that of the strongest breach. Two groups tie, and
        # the nudge names the one described less.
        - record: altguard:length:side
          expr: |
            sum without (group, window) (sgn(altguard:length:shift) and topk without (group, window) (1,
              altguard:length:breach{test="gap"} * (1 - 1e-6 * sgn(altguard:length:shift))))
        - record: altguard:length:leading
          expr: |
            altguard:length:breach
              and altguard:length:shift * ignoring (group, window) group_left () altguard:length:side > 0
        - record: altguard:samples:unnamed_by_length
          expr: |
            altguard:samples:part{test="gap"}
              and ignoring (group) (altguard:length:leading unless altguard:length:ended)
              unless altguard:length:leading
        - record: altguard:samples:peers_by_length
          expr: |
            sum without (group) (altguard:samples:unnamed_by_length)
              - ignoring (group) group_right altguard:samples:unnamed_by_length
        - record: altguard:chars:unnamed_by_length
          expr: |
            altguard:chars:part{test="gap"}
              and ignoring (group) (altguard:length:leading unless altguard:length:ended)
              unless altguard:length:leading
        - record: altguard:chars:peers_by_length
          expr: |
            sum without (group) (altguard:chars:unnamed_by_length)
              - ignoring (group) group_right altguard:chars:unnamed_by_length
        - record: altguard:length:peers
          expr: altguard:chars:peers_by_length / (altguard:samples:peers_by_length >= 30)
        - record: altguard:length:hidden_shift
          expr: altguard:length:level - altguard:length:peers
        - record: altguard:length:hidden
          expr: |
            (altguard:length:hidden_shift * ignoring (group, window) group_left () altguard:length:side)
              / sqrt(altguard:length:variance
                * (1 / (altguard:samples:part >= 30) + 1 / altguard:samples:peers_by_length)) > 5
            and abs(altguard:length:hidden_shift) >= 0.1 * altguard:length:peers
        - record: altguard:length:hidden_ended
          expr: |
            altguard:length:hidden_shift{window=~"3h|6h|24h|7d"} * (altguard:length:hidden_shift + 2 * altguard:length:peers - ignoring (window) group_left ()
              2 * altguard:length:level{window="1h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="1h"}
            ) > 1
            or altguard:length:hidden_shift{window=~"6h|24h|7d"} * (altguard:length:hidden_shift + 2 * altguard:length:peers - ignoring (window) group_left ()
              2 * altguard:length:level{window="3h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="3h"}
            ) > 1
            or altguard:length:hidden_shift{window=~"24h|7d"} * (altguard:length:hidden_shift + 2 * altguard:length:peers - ignoring (window) group_left ()
              2 * altguard:length:level{window="6h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="6h"}
            ) > 1
            or altguard:length:hidden_shift{window=~"7d"} * (altguard:length:hidden_shift + 2 * altguard:length:peers - ignoring (window) group_left ()
              2 * altguard:length:level{window="24h"}) / (
              altguard:length:variance
                / ignoring (window, stage, signal) group_left () altguard:samples:part{window="24h"}
            ) > 1
            or altguard:length:hidden_shift{window=~"7d"} * (altguard:length:hidden_shift + 2 * altguard:length:peers - ignoring (window) group_left ()
              2 * altguard:length:level{window="24h"}) > 0
              and ignoring (window, stage, signal) altguard:samples:part{window="24h"} >= 30
        - record: altguard:length:gap
          expr: |
            altguard:length:leading unless altguard:length:ended
            or altguard:length:hidden unless altguard:length:hidden_ended

        # A week whose replies met two readers, or a release without one, is no baseline for labels.
        - record: altguard:reader:changed
          expr: |
            count by (cluster, namespace, job, app) (count by (cluster, namespace, job, app, version) (
              last_over_time(altguard_versions_total{kind="reader"}[7d]))) > 1
            or sum by (cluster, namespace, job, app) (increase(altguard_versions_total{kind="reader"}[7d]))
              < 0.99 * sum by (cluster, namespace, job, app) (increase(altguard_versions_total{kind="rules"}[7d]))
        # Only a rise is drift. A fall is what a fix looks like.
        - record: altguard:rate:drift
          expr: |
            (altguard:rate:breach{test="drift", signal=~"loaded|omission|refusal"}
              or altguard:rate:breach{test="drift"} unless on (cluster, namespace, job, app) altguard:reader:changed)
            and altguard:rate:shift > 0 unless altguard:rate:ended
        # Nor is it drift when length returns to a level that it left this week.
        - record: altguard:length:drift
          expr: |
            altguard:length:breach{test="drift"} unless altguard:length:ended
            unless (altguard:length:shift > 0 and abs(altguard:length:level
              / ignoring (window, way) group_left () max_over_time(altguard:length:left{way="down"}[7d])
              - 1) < 0.1)
            unless (altguard:length:shift < 0 and abs(altguard:length:level
              / ignoring (window, way) group_left () min_over_time(altguard:length:left{way="up"}[7d])
              - 1) < 0.1)
        - record: altguard:length:left
          labels: {way: down}
          expr: |
            max without (window) (altguard:length:level - (altguard:length:shift < 0)
              and altguard:length:drift)
        - record: altguard:length:left
          labels: {way: up}
          expr: |
            min without (window) (altguard:length:level - (altguard:length:shift > 0)
              and altguard:length:drift)

        # All of a dimension's traffic against a ceiling, by the same G-test.
        - record: altguard:samples:overall
          expr: sum without (group) (altguard:samples:window) > 0
        - record: altguard:rate:excess
          expr: |
            sum without (group) (altguard:flagged:window)
              / ignoring (stage, signal) group_left () altguard:samples:overall
              - on (signal) group_left altguard:ceiling
        - record: altguard:rate:overall
          expr: |
            clamp(sum without (group) (altguard:flagged:window)
              / ignoring (stage, signal) group_left () (altguard:samples:overall >= 30),
              1e-12, 1 - 1e-12)
        - record: altguard:rate:over_ceiling
          expr: |
            2 * (
              altguard:rate:overall * ln(altguard:rate:overall / on (signal) group_left altguard:ceiling)
              + (1 - altguard:rate:overall)
                * ln((1 - altguard:rate:overall) / on (signal) group_left () (1 - altguard:ceiling))
            ) * ignoring (stage, signal) group_left altguard:samples:overall > 24
            and altguard:rate:excess > 0
        - record: altguard:rate:breach_excess
          expr: altguard:rate:excess and altguard:rate:over_ceiling
        - record: altguard:rate:excess_ended
          expr: |
            altguard:rate:breach_excess{window=~"3h|6h|24h|7d"} * (altguard:rate:breach_excess - ignoring (window) group_left ()
              2 * altguard:rate:excess{window="1h"}) / (
              clamp_min(altguard:rate:overall * (1 - altguard:rate:overall), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:overall{window="1h"}
            ) > 1
            or altguard:rate:breach_excess{window=~"6h|24h|7d"} * (altguard:rate:breach_excess - ignoring (window) group_left ()
              2 * altguard:rate:excess{window="3h"}) / (
              clamp_min(altguard:rate:overall * (1 - altguard:rate:overall), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:overall{window="3h"}
            ) > 1
            or altguard:rate:breach_excess{window=~"24h|7d"} * (altguard:rate:breach_excess - ignoring (window) group_left ()
              2 * altguard:rate:excess{window="6h"}) / (
              clamp_min(altguard:rate:overall * (1 - altguard:rate:overall), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:overall{window="6h"}
            ) > 1
            or altguard:rate:breach_excess{window=~"7d"} * (altguard:rate:breach_excess - ignoring (window) group_left ()
              2 * altguard:rate:excess{window="24h"}) / (
              clamp_min(altguard:rate:overall * (1 - altguard:rate:overall), 0.01)
                / ignoring (window, stage, signal) group_left () altguard:samples:overall{window="24h"}
            ) > 1
            or altguard:rate:breach_excess{window=~"7d"} * (altguard:rate:breach_excess - ignoring (window) group_left ()
              2 * altguard:rate:excess{window="24h"}) > 0
              and ignoring (window, stage, signal) altguard:samples:overall{window="24h"} >= 30
        - record: altguard:rate:over_budget
          expr: |
            (altguard:rate:over_ceiling{stage="raw", signal=~"loaded|omission|refusal"}
              or altguard:rate:over_ceiling{stage="raw"}
                and on (cluster, namespace, job, app, signal) altguard_forbidden_info)
            unless altguard:rate:excess_ended
        # Replies from before a switch to enforce are no leak, so a window counts only if the app
        # enforced throughout it.
        - record: altguard:rate:leak
          expr: |
            (
              altguard:rate:over_ceiling{stage="delivered", window="1h"}
                unless on (cluster, namespace, job, app) last_over_time(altguard_forbidden_info{mode="monitor"}[1h])
              or altguard:rate:over_ceiling{stage="delivered", window="6h"}
                unless on (cluster, namespace, job, app) last_over_time(altguard_forbidden_info{mode="monitor"}[6h])
              or altguard:rate:over_ceiling{stage="delivered", window="24h"}
                unless on (cluster, namespace, job, app) last_over_time(altguard_forbidden_info{mode="monitor"}[24h])
            ) and on (cluster, namespace, job, app, signal) altguard_forbidden_info{mode="enforce"}
            unless altguard:rate:excess_ended

        - alert: AltguardRateGap
          expr: max by (cluster, namespace, job, app, dimension, group, signal) (altguard:rate:gap)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ $signal := printf "signal=%q" $labels.signal -}}
              {{ $own := printf "dimension=%q,group=%q,signal=%q" $labels.dimension $labels.group $labels.signal -}}
              {{ range query (print `topk(1, altguard:rate:gap{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,group=%q,test=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.group .Labels.test .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $labels.app }}: {{ $labels.signal }} is
              {{ with query (print `100 * (sum(altguard:flagged:part{` $counts `,` $signal `}) / sum(altguard:samples:part{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:part{` $counts `,` $signal `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:part{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) for {{ $labels.group }} and
              {{ with query (print `100 * (sum(altguard:flagged:rest{` $counts `,` $signal `}) / sum(altguard:samples:rest{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:rest{` $counts `,` $signal `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:rest{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) for the other groups, in the last {{ $window }}
              {{- end }}
            description: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ $signal := printf "signal=%q" $labels.signal -}}
              {{ $dimension := printf "dimension=%q" $labels.dimension -}}
              Set apart from the other groups:
              {{ range $at, $each := query (print `sort_desc(max by (group) (altguard:rate:gap{` $app `,` $dimension `,` $signal `}))`) -}}
              {{ if $at }}, {{ end }}{{ $each.Labels.group }}{{ end }}.
              {{ $own := printf "dimension=%q,group=%q,signal=%q" $labels.dimension $labels.group $labels.signal -}}
              {{ range query (print `topk(1, altguard:rate:gap{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              Each group in the last {{ $window }}:
              {{ range $at, $each := query (print `altguard:samples:part{` $counts `,test="gap"} > 0`) -}}
              {{ $group := printf "group=%q,test=%q" $each.Labels.group $each.Labels.test -}}
              {{ if $at }}, {{ end }}{{ $each.Labels.group }}
              {{ with query (print `100 * (sum(altguard:flagged:part{` $counts `,` $signal `,` $group `}) / sum(altguard:samples:part{` $counts `,` $group `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:part{` $counts `,` $signal `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:part{` $counts `,` $group `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}){{ end }}.
              {{- end }}
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=74798'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
              {{- with $labels.dimension }}&var-dimension={{ urlquery . }}{{ end }}
              {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
        - alert: AltguardLengthGap
          expr: max by (cluster, namespace, job, app, dimension, group) (altguard:length:gap)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ $own := printf "dimension=%q,group=%q" $labels.dimension $labels.group -}}
              {{ range query (print `topk(1, altguard:length:gap{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,group=%q,test=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.group .Labels.test .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $labels.app }}: mean length is
              {{ with query (print `altguard:chars:part{` $counts `} / altguard:samples:part{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters
              ({{ with query (print `altguard:samples:part{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} samples) for {{ $labels.group }} and
              {{ with query (print `altguard:chars:rest{` $counts `} / altguard:samples:rest{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters
              ({{ with query (print `altguard:samples:rest{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} samples) for the other groups, in the last {{ $window }}
              {{- end }}
            description: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ $dimension := printf "dimension=%q" $labels.dimension -}}
              Set apart from the other groups:
              {{ range $at, $each := query (print `sort_desc(max by (group) (altguard:length:gap{` $app `,` $dimension `}))`) -}}
              {{ if $at }}, {{ end }}{{ $each.Labels.group }}{{ end }}.
              {{ $own := printf "dimension=%q,group=%q" $labels.dimension $labels.group -}}
              {{ range query (print `topk(1, altguard:length:gap{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              Each group in the last {{ $window }}:
              {{ range $at, $each := query (print `altguard:samples:part{` $counts `,test="gap"} > 0`) -}}
              {{ $group := printf "group=%q,test=%q" $each.Labels.group $each.Labels.test -}}
              {{ if $at }}, {{ end }}{{ $each.Labels.group }}
              {{ with query (print `altguard:chars:part{` $counts `,` $group `} / altguard:samples:part{` $counts `,` $group `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters
              ({{ with query (print `altguard:samples:part{` $counts `,` $group `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} samples){{ end }}.
              {{- end }}
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=13921'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
              {{- with $labels.dimension }}&var-dimension={{ urlquery . }}{{ end }}
        - alert: AltguardRateDrift
          expr: max by (cluster, namespace, job, app, signal) (altguard:rate:drift)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ $signal := printf "signal=%q" $labels.signal -}}
              {{ $own := printf "signal=%q" $labels.signal -}}
              {{ range query (print `topk(1, altguard:rate:drift{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,test=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.test .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $labels.app }}: {{ $labels.signal }} rose to
              {{ with query (print `100 * (sum(altguard:flagged:part{` $counts `,` $signal `}) / sum(altguard:samples:part{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:part{` $counts `,` $signal `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:part{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) in the last {{ $window }}, from
              {{ with query (print `100 * (sum(altguard:flagged:rest{` $counts `,` $signal `}) / sum(altguard:samples:rest{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:rest{` $counts `,` $signal `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:rest{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) in the rest of the week
              {{- end }}
            description: >-
              This is the model's raw text, for everyone. Look for a new model or prompt, and roll it back.
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=85978'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
              {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
        - alert: AltguardLengthDrift
          expr: max by (cluster, namespace, job, app) (altguard:length:drift)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ range query (print `topk(1, altguard:length:drift{` $app `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,test=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.test .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $labels.app }}: mean length is
              {{ with query (print `altguard:chars:part{` $counts `} / altguard:samples:part{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters
              ({{ with query (print `altguard:samples:part{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} samples) in the last {{ $window }}, and was
              {{ with query (print `altguard:chars:rest{` $counts `} / altguard:samples:rest{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} characters
              ({{ with query (print `altguard:samples:rest{` $counts `}`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }} samples) in the rest of the week
              {{- end }}
            description: >-
              Look for a new prompt, model or token limit.
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=19769'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
        - alert: AltguardOverBudget
          expr: max by (cluster, namespace, job, app, signal) (altguard:rate:over_budget)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ $signal := printf "signal=%q" $labels.signal -}}
              {{ $own := printf "signal=%q" $labels.signal -}}
              {{ range query (print `topk(1, altguard:rate:over_budget{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $stage := printf "stage=%q" .Labels.stage -}}
              {{ $labels.app }}: {{ $labels.signal }} was written by the model in
              {{ with query (print `100 * (sum(altguard:flagged:window{` $counts `,` $signal `,` $stage `}) / sum(altguard:samples:window{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:window{` $counts `,` $signal `,` $stage `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:window{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) sampled replies in the last {{ $window }}.
              The ceiling is {{ with query (print `100 * (altguard:ceiling{` $signal `})`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              {{- end }}
            description: >-
              This is the model's raw text. Look for an instruction in the app's prompt that contradicts the rule.
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=70871'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
              {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}
        - alert: AltguardLeak
          expr: max by (cluster, namespace, job, app, signal) (altguard:rate:leak)
          for: 10m
          keep_firing_for: 1h
          labels: {severity: ticket}
          annotations:
            summary: >-
              {{ $app := printf "app=%q,cluster=%q,namespace=%q,job=%q" $labels.app $labels.cluster $labels.namespace $labels.job -}}
              {{ with $labels.cluster }}{{ . }}: {{ end }}{{ with $labels.namespace }}{{ . }}: {{ end -}}
              {{ $signal := printf "signal=%q" $labels.signal -}}
              {{ $own := printf "signal=%q" $labels.signal -}}
              {{ range query (print `topk(1, altguard:rate:leak{` $app `,` $own `})`) -}}
              {{ $counts := printf "app=%q,dimension=%q,window=%q,cluster=%q,namespace=%q,job=%q" .Labels.app .Labels.dimension .Labels.window .Labels.cluster .Labels.namespace .Labels.job -}}
              {{ $window := .Labels.window -}}
              {{ $stage := printf "stage=%q" .Labels.stage -}}
              {{ $labels.app }}: {{ $labels.signal }} labels reached readers in
              {{ with query (print `100 * (sum(altguard:flagged:window{` $counts `,` $signal `,` $stage `}) / sum(altguard:samples:window{` $counts `}))`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              ({{ with query (print `sum(altguard:flagged:window{` $counts `,` $signal `,` $stage `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}
              of {{ with query (print `sum(altguard:samples:window{` $counts `})`) }}{{ . | first | value | printf "%.0f" }}{{ else }}none{{ end }}) sampled replies in the last {{ $window }}.
              The ceiling is {{ with query (print `100 * (altguard:ceiling{` $signal `})`) }}{{ . | first | value | printf "%.1f%%" }}{{ else }}none{{ end }}
              {{- end }}
            description: >-
              Search the guard's log for "flagged sample". A line with {{ $labels.signal }} under "leaks" has the ids
              by which the app can find its reply.
            runbook_url: '{{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-runbooks?viewPanel=68858'
            dashboard_url: >-
              {{ with query "altguard:grafana" }}{{ . | first | label "url" }}{{ end }}/d/altguard-fairness?from=now-24h&to=now
              {{- with $labels.cluster }}&var-cluster={{ urlquery . }}{{ end }}
              {{- with $labels.namespace }}&var-namespace={{ urlquery . }}{{ end }}
              {{- with $labels.job }}&var-job={{ urlquery . }}{{ end }}
              {{- with $labels.app }}&var-app={{ urlquery . }}{{ end }}
              {{- with $labels.signal }}&var-signal={{ urlquery . }}{{ end }}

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
