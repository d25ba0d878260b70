# Keeps your apps as reachable as they are without any NetworkPolicy, but for the metrics port.
# Policies add up, so this would undo any of your own that limit who may reach these pods.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: altguard-other-ports
spec:
  podSelector:
    matchLabels: {altguard: sidecar}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {protocol: TCP, port: 1, endPort: 9463}
        - {protocol: TCP, port: 9465, endPort: 65535}
        - {protocol: UDP}
        - {protocol: SCTP}
