# kubectl apply --kustomize deploy/kubernetes. docs/deploy.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - example-app.yaml  # put your own Deployments in its place
  - reports.yaml
  - ledger.yaml  # leave it out if the sidecars' database role owns the ledger
  - network-policy.yaml
  - other-ports.yaml  # leave it out if a NetworkPolicy of yours already covers your apps
  - pod-monitor.yaml
  - prometheus-rule.yaml
  - ../../dashboards

components:
#  - lasting-counts  # needs ReadWriteMany storage
#  - prober  # needs an image with your probe set, and pays for provider calls

patches:
  - path: sidecar.yaml
    target: {kind: Deployment, labelSelector: altguard=sidecar}

images:
  - name: altguard
    newName: registry.example.com/altguard
    newTag: 0.1.0
  - name: altguard-prober
    newName: registry.example.com/altguard-prober
    newTag: 0.1.0

configMapGenerator:
  - name: altguard
    files: [altguard.toml]
  - name: altguard-rules
    files: []  # each file of your overlay, as in [rules/en.toml, rules/signals.toml]

# With fixed names, a change reaches running pods, and the guard reloads it.
generatorOptions: {disableNameSuffixHash: true}
