# Compliance's page and /v1/rates, over the whole fleet's ledger. It has no provider credentials.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: altguard-reports
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: altguard-reports}
  template:
    metadata:
      labels: {app.kubernetes.io/name: altguard-reports, altguard: reports}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: reports
          image: altguard
          env:
            - {name: ALTGUARD_REPORTS_ONLY, value: "true"}
            - {name: ALTGUARD_METRICS_PORT, value: "9464"}
            # Add the name under which your Ingress serves it.
            - {name: ALTGUARD_ALLOWED_HOSTS, value: altguard-reports}
            - name: ALTGUARD_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: altguard, key: read-token}
            # A role with SELECT alone is enough.
            - name: ALTGUARD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: altguard, key: reports-database-url}
          ports:
            - {name: http, containerPort: 8080}
            - {name: altguard-status, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: data, mountPath: /var/lib/altguard}
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: altguard-reports
spec:
  selector: {app.kubernetes.io/name: altguard-reports}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: altguard-reports
spec:
  podSelector:
    matchLabels: {altguard: reports}
  policyTypes: [Ingress]
  ingress:
    # From anywhere, since this port asks for the read token. Narrow it to your Ingress if you can.
    - ports: [{port: 8080}]
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  # For a job whose name ends like this, AltguardDown is a ticket and not a page.
  name: altguard-reports
spec:
  selector:
    matchLabels: {altguard: reports}
  podMetricsEndpoints:
    - port: altguard-status
      interval: 15s
      metricRelabelings:
        # It guards nothing, so its mode and rules would pass for those of a guard.
        - {sourceLabels: [__name__], regex: "process_.*", action: keep}
