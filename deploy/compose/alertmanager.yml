route:
  receiver: ticket
  group_by: [alertname, cluster, namespace, job, app]
  repeat_interval: 24h
  routes:
    - matchers: ['severity="page"']
      receiver: page
      repeat_interval: 4h

# Until you give these somewhere to send to (pagerduty_configs, slack_configs, webhook_configs),
# alerts show only on Alertmanager's own page.
receivers:
  - name: page
  - name: ticket
