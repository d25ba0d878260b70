apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      initContainers:
        - name: altguard
          volumeMounts:
            - {name: altguard-waiting, mountPath: /var/lib/altguard/waiting}
      volumes:
        - {name: altguard-waiting, persistentVolumeClaim: {claimName: altguard-waiting}}
