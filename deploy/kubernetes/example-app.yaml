# Stands for your application. It needs only the label, and the guard as its SDK's base URL.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: example-app
  labels: {altguard: sidecar}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: example-app}
  template:
    metadata:
      labels: {app.kubernetes.io/name: example-app}
    spec:
      # Shared: the app stops first, and then the guard needs up to 35 seconds.
      terminationGracePeriodSeconds: 65
      # For lasting-counts/. Any group will do: it lets the guard write to that volume.
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: app
          image: registry.example.com/your-app:1.0
          env:
            - {name: ANTHROPIC_BASE_URL, value: "http://127.0.0.1:8484"}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
