# Group metrics are not suppressed and need no token, so only Prometheus may reach their port.
# This closes every other port of these pods too; other-ports.yaml opens your app's again.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: altguard-metrics
spec:
  podSelector:
    matchExpressions:
      - {key: altguard, operator: In, values: [sidecar, reports, prober]}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9464}]
      from:
        # Name your Prometheus's namespace.
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
          podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
