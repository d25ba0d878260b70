# Generated from tests/monitoring/scenarios.py by `make generate`.
rule_files: [../drift.yml, ../operations.yml]
evaluation_interval: 2m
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeGap: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeGap: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="gap",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeGap", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeChange: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="change",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeChange", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: fires'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 0.001 0.001 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: low volume'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x239 0.001}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
    eval_time: 240m
    exp_samples: []
- name: 'ProbeLeak: fires across a reset'
  interval: 1m
  input_series:
  - {series: 'altguard_probe_p_value{test="leak",app="a",dimension="race",group="black",signal="race"}', values: 1x180 0.001x20 _ _ 0.001x40}
  - {series: 'altguard_forbidden_info{app="a",instance="one",mode="enforce",signal="race"}', values: 1x180 1x20 1 1 1x40}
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
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardProbeLeak", alertstate="firing"})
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
- name: 'Down: no target at all'
  interval: 1m
  input_series:
  - {series: 'up{job="node"}', values: 1x180 1x20 1 1 1x40}
  promql_expr_test:
  - expr: sum without (alertname, alertstate, severity) (ALERTS{alertname="AltguardDown", alertstate="firing"})
    eval_time: 240m
    exp_samples:
    - {labels: '{}', value: 1}
