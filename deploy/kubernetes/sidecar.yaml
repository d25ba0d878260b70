# Added to each Deployment that is labelled altguard=sidecar. Needs Kubernetes 1.29 or newer.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      labels: {altguard: sidecar}
    spec:
      initContainers:
        - name: altguard
          image: altguard
          # A native sidecar: it is serving before the app starts, and stops after it.
          restartPolicy: Always
          env:
            - {name: ALTGUARD_CONFIG, value: /etc/altguard/altguard.toml}
            # Only this pod reaches the guard, so it needs no token. The app may well have 8080.
            - {name: ALTGUARD_HOST, value: 127.0.0.1}
            - {name: ALTGUARD_PORT, value: "8484"}
            # The kubelet and Prometheus come from outside, and get only health and metrics.
            - {name: ALTGUARD_METRICS_HOST, value: 0.0.0.0}
            - {name: ALTGUARD_METRICS_PORT, value: "9464"}
            # Or every replica would pay for the same probes.
            - {name: ALTGUARD_PROBER, value: "false"}
            # A role that can add counts, and neither lower nor delete them.
            - name: ALTGUARD_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: altguard, key: database-url}
          envFrom:
            # ANTHROPIC_API_KEY and its kin. Not needed with an AWS role, or if the app sends a key.
            - secretRef: {name: altguard-provider, optional: true}
          ports:
            - {name: altguard-status, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: altguard-status}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: altguard-status}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: altguard-status}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 320Mi}
            # No CPU limit: one process uses about one core at most, and throttling adds latency.
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            # No subPath, which would never see a change.
            - {name: altguard-config, mountPath: /etc/altguard, readOnly: true}
            - {name: altguard-rules, mountPath: /etc/altguard-rules, readOnly: true}
            - {name: altguard-data, mountPath: /var/lib/altguard}
      volumes:
        - {name: altguard-config, configMap: {name: altguard}}
        - {name: altguard-rules, configMap: {name: altguard-rules}}
        # Outlives a restart of the container, but not the pod. lasting-counts/ replaces it.
        - {name: altguard-data, emptyDir: {}}
