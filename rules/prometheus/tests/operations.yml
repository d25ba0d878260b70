# Generated from tests/monitoring/scenarios.py by `make generate`.
rule_files: [../operations.yml]
evaluation_interval: 5m
tests:
- name: 'Down: fires'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",job="altguard"}', value: 1}
- name: 'Down: quiet'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Down: low volume'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard"}', values: 1x239 0}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Down: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 0x20 _ _ 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",job="altguard"}', value: 1}
- name: 'Down: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx"}', values: 0+0.04x180 11.2+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx"}', values: 0+0.04x180 7.24+0.04x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx"}', values: 0+5.9999999999999995e-05x180 0.0168+0.006x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx"}', values: 0+0.04x180 11.2+4.0x28 0+4.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx"}', values: 0+0.04x180 7.24+0.04x28 0+0.04x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+0.04x180 11.2+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+0.04x180 7.24+0.04x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+5.9999999999999995e-05x180 0.0168+0.006x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+0.04x180 11.2+4.0x28 0+4.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+0.04x180 7.24+0.04x28 0+0.04x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesFailing: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed"}', values: 0+0.04x180 11.2+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'RepliesFailing: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed"}', values: 0+0.04x180 7.24+0.04x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesFailing: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed"}', values: 0+5.9999999999999995e-05x180 0.0168+0.006x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesFailing: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed"}', values: 0+0.04x180 11.2+4.0x28 0+4.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'RepliesFailing: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed"}', values: 0+0.04x180 7.24+0.04x28 0+0.04x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesUnchecked: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked"}', values: 0+0.04x180 11.2+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'RepliesUnchecked: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked"}', values: 0+0.04x180 7.24+0.04x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesUnchecked: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked"}', values: 0+5.9999999999999995e-05x180 0.0168+0.006x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RepliesUnchecked: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked"}', values: 0+0.04x180 11.2+4.0x28 0+4.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'RepliesUnchecked: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked"}', values: 0+0.04x180 7.24+0.04x28 0+0.04x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Slow: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01"}', values: 0+20x180 3610.0+10.0x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf"}', values: 0+20x180 3620+20x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{route="chat"}', value: 1}
- name: 'Slow: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf"}', values: 0+20x180 3620+20x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Slow: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01"}', values: 0+0.03x180 5.414999999999999+0.015x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf"}', values: 0+0.03x180 5.43+0.03x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Slow: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01"}', values: 0+20x180 3610.0+10.0x28 0+10.0x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf"}', values: 0+20x180 3620+20x28 0+20x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{route="chat"}', value: 1}
- name: 'Slow: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf"}', values: 0+20x180 3620+20x28 0+20x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerSilent: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one"}', values: 0.1x180 0.1x20 0.1 0.1 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all"}', values: 0+0x180 0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",instance="one"}', value: 1}
- name: 'ScorerSilent: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one"}', values: 0.1x180 0.1x20 0.1 0.1 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all"}', values: 0+2.0x180 362.0+2.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerSilent: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one"}', values: 0.1x180 0.1x20 0.1 0.1 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all"}', values: 0+0x180 0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerSilent: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one"}', values: 0.1x180 0.1x20 _ _ 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all"}', values: 0+0x180 0+0x28 0+0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",instance="one"}', value: 1}
- name: 'ScorerSilent: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one"}', values: 0.1x180 0.1x20 _ _ 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all"}', values: 0+2.0x180 362.0+2.0x28 0+2.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerDropping: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full"}', values: 0+0x180 4.0+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ScorerDropping: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full"}', values: 0+0x180 0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerDropping: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full"}', values: 0+0x180 0.006+0.006x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ScorerDropping: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full"}', values: 0+0x180 4.0+4.0x28 0+4.0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ScorerDropping: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full"}', values: 0+0x180 0+0x28 0+0x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReaderFailed: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one"}', values: 0x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ReaderFailed: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReaderFailed: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one"}', values: 0x239 1}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReaderFailed: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one"}', values: 0x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ReaderFailed: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one"}', values: 0x180 0x20 _ _ 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReloadFailed: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ReloadFailed: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReloadFailed: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one"}', values: 1x239 0}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ReloadFailed: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one"}', values: 1x180 0x20 _ _ 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'ReloadFailed: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LedgerFailing: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'LedgerFailing: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LedgerFailing: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one"}', values: 1x239 0}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LedgerFailing: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one"}', values: 1x180 0x20 _ _ 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one"}', value: 1}
- name: 'LedgerFailing: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbesStale: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one"}', values: 1800x180 1800x20 1800 1800 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'ProbesStale: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one"}', values: 0+60x240}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one"}', values: 1800x180 1800x20 1800 1800 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbesStale: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one"}', values: _x230 0x10}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one"}', values: 1800x180 1800x20 1800 1800 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbesStale: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one"}', values: 0x180 0x20 _ _ 0x40}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one"}', values: 1800x180 1800x20 _ _ 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'ProbesStale: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one"}', values: 0+60x240}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one"}', values: 1800x180 1800x20 _ _ 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeGap: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race"}', value: 1}
- name: 'ProbeGap: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeGap: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeGap: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race"}', value: 1}
- name: 'ProbeGap: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race"}', value: 1}
- name: 'ProbeChange: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race"}', value: 1}
- name: 'ProbeChange: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="race"}', value: 1}
- name: 'ProbeLeak: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="race"}', value: 1}
- name: 'ProbeLeak: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Down: no target at all'
  interval: 1m
  input_series:
  - {series: 'up{job="node"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{}', value: 1}
- name: 'Down: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard",namespace="small"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'up{instance="one",job="altguard",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",job="altguard",namespace="small"}', value: 1}
- name: 'Errors: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx",namespace="small"}', values: 0+0.04x180 11.2+4.0x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="5xx",namespace="large"}', values: 0+4.0x180 724.0+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'Errors: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials",namespace="small"}', values: 0+0.04x180 11.2+4.0x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials",namespace="large"}', values: 0+4.0x180 724.0+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'RepliesFailing: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed",namespace="small"}', values: 0+0.04x180 11.2+4.0x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="failed",namespace="large"}', values: 0+4.0x180 724.0+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'RepliesUnchecked: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked",namespace="small"}', values: 0+0.04x180 11.2+4.0x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="unchecked",namespace="large"}', values: 0+4.0x180 724.0+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRepliesUnchecked", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'Slow: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01",namespace="small"}', values: 0+20x180 3610.0+10.0x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_added_latency_seconds_count{app="a",instance="one",route="chat",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="0.01",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="1.0",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_added_latency_seconds_bucket{app="a",instance="one",route="chat",le="+Inf",namespace="large"}', values: 0+2000x180 362000+2000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardSlow", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{route="chat",namespace="small"}', value: 1}
- name: 'ScorerSilent: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one",namespace="small"}', values: 0.1x180 0.1x20 0.1 0.1 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all",namespace="small"}', values: 0+0x180 0+0x59}
  - {series: 'altguard_replies_total{app="a",instance="one",outcome="clean",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_sample_rate{app="a",instance="one",namespace="large"}', values: 0.1x180 0.1x20 0.1 0.1 0.1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",group="all",namespace="large"}', values: 0+200.0x180 36200.0+200.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerSilent", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",instance="one",namespace="small"}', value: 1}
- name: 'ScorerDropping: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full",namespace="small"}', values: 0+0x180 4.0+4.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="all",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_dropped_total{app="a",instance="one",reason="queue_full",namespace="large"}', values: 0+0x180 0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardScorerDropping", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",namespace="small"}', value: 1}
- name: 'ReaderFailed: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_reader_failed{instance="one",namespace="small"}', values: 0x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_reader_failed{instance="one",namespace="large"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReaderFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",namespace="small"}', value: 1}
- name: 'ReloadFailed: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_last_reload_successful{instance="one",namespace="small"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_last_reload_successful{instance="one",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardReloadFailed", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",namespace="small"}', value: 1}
- name: 'LedgerFailing: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_ledger_up{instance="one",namespace="small"}', values: 1x180 0x20 0 0 0x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_ledger_up{instance="one",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLedgerFailing", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{instance="one",namespace="small"}', value: 1}
- name: 'ProbesStale: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one",namespace="small"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one",namespace="small"}', values: 1800x180 1800x20 1800 1800 1800x40}
  - {series: 'altguard_probe_last_success_timestamp_seconds{app="a",instance="one",namespace="large"}', values: 0+60x240}
  - {series: 'altguard_probe_interval_seconds{app="a",instance="one",namespace="large"}', values: 1800x180 1800x20 1800 1800 1800x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbesStale", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'ProbeGap: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race",namespace="small"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="small"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="small"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="small"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="large"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="large"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="large"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race",namespace="small"}', value: 1}
- name: 'ProbeChange: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race",namespace="small"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="small"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="small"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="small"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="large"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="large"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="large"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="race",namespace="small"}', value: 1}
- name: 'ProbeLeak: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race",namespace="small"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="small"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="small"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="small"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="small"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="small"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_probe_baseline{app="a",instance="one",dimension="race",group="black",signal="race",namespace="large"}', values: 0.02x180 0.02x20 0.02 0.02 0.02x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="race",group="black",namespace="large"}', values: 100x180 100x20 100 100 100x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="race",group="black",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="race",group="black",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  - {series: 'altguard_probe_images{app="a",instance="one",dimension="all",group="all",namespace="large"}', values: 700x180 700x20 700 700 700x40}
  - {series: 'altguard_probe_flagged{app="a",instance="one",signal="race",arm="production",dimension="all",group="all",namespace="large"}', values: 30x180 30x20 30 30 30x40}
  - {series: 'altguard_probe_delivered{app="a",instance="one",signal="race",dimension="all",group="all",namespace="large"}', values: 25x180 25x20 25 25 25x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="race",namespace="small"}', value: 1}
- name: 'Down: one installation has gone'
  interval: 1m
  input_series:
  - {series: 'up{instance="one",job="altguard",namespace="small"}', values: 1x180 stale}
  - {series: 'up{instance="one",job="altguard",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{namespace="small",job="altguard"}', value: 1}
- name: 'Down: shop/altguard-reports is a ticket'
  interval: 1m
  input_series:
  - {series: 'up{job="shop/altguard-reports"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{job="shop/altguard-reports",severity="ticket"}', value: 1}
- name: 'Down: shop/altguard-reports hides no outage'
  interval: 1m
  input_series:
  - {series: 'up{job="shop/altguard-reports"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{severity="page"}', value: 1}
- name: 'Down: shop/altguard-prober is a ticket'
  interval: 1m
  input_series:
  - {series: 'up{job="shop/altguard-prober"}', values: 0x180 0x20 0 0 0x40}
  - {series: 'up{instance="one",job="altguard"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{job="shop/altguard-prober",severity="ticket"}', value: 1}
- name: 'Down: shop/altguard-prober hides no outage'
  interval: 1m
  input_series:
  - {series: 'up{job="shop/altguard-prober"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{severity="page"}', value: 1}
- name: 'Errors: credentials on a quiet app'
  interval: 1m
  input_series:
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="credentials"}', values: 0+0x180 0.2+0.2x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.2x180 36.0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: not_found on a quiet app'
  interval: 1m
  input_series:
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="not_found"}', values: 0+0x180 0.2+0.2x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.2x180 36.0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'Errors: 4xx on a quiet app'
  interval: 1m
  input_series:
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="4xx"}', values: 0+0x180 0.2+0.2x59}
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+0.2x180 36.0+0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Errors: not for callers'' own keys'
  interval: 1m
  input_series:
  - {series: 'altguard_replies_total{app="a",instance="one",mode="enforce",outcome="clean"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_provider_errors_total{app="a",instance="one",reason="4xx"}', values: 0+0.04x180 11.2+4.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardErrors", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
