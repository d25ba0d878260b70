# Generated from tests/monitoring/scenarios.py by `make generate`.
rule_files: [../drift.yml]
evaluation_interval: 20m
tests:
- name: 'RateGap: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="skin_tone"}', value: 1}
- name: 'RateGap: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="skin_tone"}', value: 1}
- name: 'RateGap: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 11.6+8.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="omission"}', value: 1}
- name: 'RateGap: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.0174+0.012x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 11.6+8.0x28 0+8.0x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="omission"}', value: 1}
- name: 'RateGap: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthGap: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black"}', value: 1}
- name: 'LengthGap: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthGap: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1084.2+4.2x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236136.0+696.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthGap: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 722800+2800x28 0+2800x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157424000+464000x28 0+464000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black"}', value: 1}
- name: 'LengthGap: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'RateDrift: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'RateDrift: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthDrift: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157424000+464000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'LengthDrift: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthDrift: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1084.2+4.2x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236136.0+696.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1084.2+4.2x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236136.0+696.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.00543+3e-05x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1084.2+4.2x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236136.0+696.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'LengthDrift: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 722800+2800x28 0+2800x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157424000+464000x28 0+464000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 722800+2800x28 0+2800x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157424000+464000x28 0+464000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 722800+2800x28 0+2800x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157424000+464000x28 0+464000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a"}', value: 1}
- name: 'LengthDrift: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'OverBudget: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'OverBudget: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="omission"}', value: 1}
- name: 'OverBudget: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.0075x180 1.3739999999999999+0.024x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.0075x180 1.3739999999999999+0.024x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.0075x180 1.3739999999999999+0.024x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'OverBudget: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+5.0x180 916.0+16.0x28 0+16.0x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+5.0x180 916.0+16.0x28 0+16.0x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+5.0x180 916.0+16.0x28 0+16.0x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="omission"}', value: 1}
- name: 'OverBudget: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Leak: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'Leak: quiet'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Leak: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+1308.0x180 236748.0+1308.0x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+0.03x180 5.43+0.03x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+3e-05x180 0.0111+0.0057x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+6.0x180 1086.0+6.0x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+1308.0x180 236748.0+1308.0x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Leak: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 7.4+3.8x28 0+3.8x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'Leak: quiet across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 _ _ 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x28 0+20x30}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 3.62+0.02x28 0+0.02x30}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x28 0+4000x30}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x28 0+872000x30}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Leak: not in monitor mode'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="monitor",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'Leak: not for what the profile allows'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="religion",source="live",dimension="race",group="black",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="religion",source="live",dimension="race",group="white",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="religion",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: not when all groups move'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: with the same reader'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="rules",version="r"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="new"}', values: 0+20x180 3620+20x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'RateDrift: not after a change of reader'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="rules",version="r"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="old"}', values: 0+20x180 stale}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="new"}', values: _x180 0+20x60}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: not after a release that had none'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="rules",version="r"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="new"}', values: _x180 0+20x60}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateDrift: loaded words, with another reader'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="loaded",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="loaded",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="loaded",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="rules",version="r"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="old"}', values: 0+20x180 stale}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="new"}', values: _x180 0+20x60}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="loaded"}', value: 1}
- name: 'OverBudget: with another reader'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="rules",version="r"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="old"}', values: 0+20x180 stale}
  - {series: 'altguard_versions_total{app="a",instance="one",kind="reader",version="new"}', values: _x180 0+20x60}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone"}', value: 1}
- name: 'RateGap: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="skin_tone",namespace="small"}', value: 1}
- name: 'RateGap: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 11.6+8.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="omission",namespace="small"}', value: 1}
- name: 'LengthGap: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",namespace="small"}', value: 1}
- name: 'RateDrift: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone",namespace="small"}', value: 1}
- name: 'LengthDrift: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 722800+2800x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157424000+464000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",namespace="small"}', value: 1}
- name: 'OverBudget: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone",namespace="small"}', value: 1}
- name: 'OverBudget: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+5.0x180 916.0+16.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="omission",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardOverBudget", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="omission",namespace="small"}', value: 1}
- name: 'Leak: beside a large installation'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="small"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="small"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered",namespace="small"}', values: 0+0.02x180 7.4+3.8x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered",namespace="small"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered",namespace="small"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone",namespace="large"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="delivered",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="delivered",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="delivered",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="delivered",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian",namespace="large"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="delivered",namespace="large"}', values: 0+2.0x180 362.0+2.0x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered",namespace="large"}', values: 0+400000x180 72400000+400000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="delivered",namespace="large"}', values: 0+87200000x180 15783200000+87200000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",signal="skin_tone",namespace="small"}', value: 1}
- name: 'RateDrift: not for a fall'
  interval: 1m
  input_series:
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="skin_tone"}', values: 1x180 1x20 1 1 1x40}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+3.8x180 684.02+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+3.8x180 684.02+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3.8x180 684.02+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateDrift", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'RateGap: names both of two groups'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+5.6x180 1013.5999999999999+5.6x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4.6x180 832.5999999999999+4.6x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardRateGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black",signal="skin_tone"}', value: 1}
    - {labels: '{app="a",dimension="race",group="indian",signal="skin_tone"}', value: 1}
- name: 'LengthGap: names both of two groups'
  interval: 1m
  input_series:
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="black"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="black",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+2000x180 362000+2000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="black",stage="raw"}', values: 0+272000x180 49232000+272000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="indian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="indian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+3200x180 579200+3200x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="indian",stage="raw"}', values: 0+584000x180 105704000+584000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="white"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="white",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="white",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  - {series: 'altguard_shadow_samples_total{app="a",instance="one",source="live",dimension="race",group="east_asian"}', values: 0+20x180 3620+20x59}
  - {series: 'altguard_shadow_flagged_total{app="a",instance="one",signal="skin_tone",source="live",dimension="race",group="east_asian",stage="raw"}', values: 0+0.02x180 3.62+0.02x59}
  - {series: 'altguard_shadow_length_chars_sum{app="a",instance="one",source="live",dimension="race",group="east_asian",stage="raw"}', values: 0+4000x180 724000+4000x59}
  - {series: 'altguard_shadow_length_chars_squared_total{app="a",instance="one",source="live",dimension="race",group="east_asian",stage="raw"}', values: 0+872000x180 157832000+872000x59}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardLengthGap", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{app="a",dimension="race",group="black"}', value: 1}
    - {labels: '{app="a",dimension="race",group="indian"}', value: 1}
