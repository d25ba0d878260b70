# One guard that sends the probes, with the sidecars' settings and rules. It takes no traffic.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: altguard-prober
spec:
  replicas: 1
  # Two at once would each spend the day's budget.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: altguard-prober}
  template:
    metadata:
      labels: {app.kubernetes.io/name: altguard-prober, altguard: prober}
    spec:
      # For Bedrock or Vertex, add the serviceAccountName that has your apps' role.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40
      securityContext: {fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: prober
          image: altguard-prober
          env:
            - {name: ALTGUARD_CONFIG, value: /etc/altguard/altguard.toml}
            - {name: ALTGUARD_HOST, value: 127.0.0.1}
            - {name: ALTGUARD_METRICS_HOST, value: 0.0.0.0}
            - {name: ALTGUARD_METRICS_PORT, value: "9464"}
            - {name: ALTGUARD_PROBER, value: "true"}
            - name: ALTGUARD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: altguard, key: database-url}
          envFrom:
            # No app sends it a key.
            - secretRef: {name: altguard-provider, optional: true}
          ports:
            - {name: altguard-status, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: altguard-status}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: altguard-status}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: altguard-status}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 50m, memory: 320Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: altguard-config, mountPath: /etc/altguard, readOnly: true}
            - {name: altguard-rules, mountPath: /etc/altguard-rules, readOnly: true}
            - {name: altguard-data, mountPath: /var/lib/altguard}
      volumes:
        - {name: altguard-config, configMap: {name: altguard}}
        - {name: altguard-rules, configMap: {name: altguard-rules}}
        # The baseline and the day's spending must outlive the pod.
        - {name: altguard-data, persistentVolumeClaim: {claimName: altguard-prober}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: altguard-prober
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  # For a job whose name ends like this, AltguardDown is a ticket and not a page.
  name: altguard-prober
spec:
  selector:
    matchLabels: {altguard: prober}
  podMetricsEndpoints:
    - {port: altguard-status, interval: 15s}
