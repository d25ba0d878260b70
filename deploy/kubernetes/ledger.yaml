# The only pod with the owner's credential. It creates or upgrades the tables, grants the other
# roles their rights, and applies retention_days. Run it by hand after an install or an upgrade.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: altguard-ledger
spec:
  schedule: "10 0 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      ttlSecondsAfterFinished: 604800
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          containers:
            - name: ledger
              image: altguard
              command: [altguard, ledger]
              args: [--writer=altguard_writer, --reader=altguard_reader]
              env:
                - {name: ALTGUARD_CONFIG, value: /etc/altguard/altguard.toml}
                - name: ALTGUARD_DATABASE_URL
                  valueFrom:
                    secretKeyRef: {name: altguard-owner, key: owner-database-url}
              resources:
                requests: {cpu: 50m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: altguard-config, mountPath: /etc/altguard, readOnly: true}
          volumes:
            - {name: altguard-config, configMap: {name: altguard}}
