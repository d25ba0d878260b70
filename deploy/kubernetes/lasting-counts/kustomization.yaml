# One volume for all sidecars, in which counts wait when a pod stops while the database is away.
# Each app's pod needs an fsGroup, and does not start while this volume cannot be mounted.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [claim.yaml]
patches:
  - path: mount.yaml
    target: {kind: Deployment, labelSelector: altguard=sidecar}
