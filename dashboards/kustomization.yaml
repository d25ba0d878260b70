# The dashboards as a ConfigMap. `make generate` writes the files that it holds.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

configMapGenerator:
  - name: altguard-dashboards
    # Grafana's sidecar puts the files of all such ConfigMaps in one folder.
    files:
      - altguard-fairness.json=fairness.json
      - altguard-operations.json=operations.json
      - altguard-runbooks.json=runbooks.json
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
