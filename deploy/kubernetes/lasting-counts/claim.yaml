apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: altguard-waiting
spec:
  # Add a storageClassName that can be shared between nodes, such as NFS, EFS or Filestore.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
