# Generated from source/drift.yml.j2 by `make generate`.
# Do groups differ, has the model moved, is anything leaking? docs/alerts.md gives the method.
# The rules read one another at the same instant, so they must stay in one group.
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
