# One server with its own volume. It needs the secret tenbin-keys; see docs/deployment.md.
apiVersion: v1
kind: Service
metadata:
  name: tenbin
spec:
  selector: {app: tenbin}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tenbin
spec:
  serviceName: tenbin
  replicas: 1 # each would have a store of its own; for more, use cluster.yaml
  selector:
    matchLabels: {app: tenbin}
  template:
    metadata:
      labels: {app: tenbin}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add variables named TENBIN_*
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: registry.example.com/tenbin:1.1.0
          ports: [{name: http, containerPort: 8080}]
          env: [{name: TENBIN_KEYS, value: /etc/tenbin/keys}]
          # The whole store is read and checked before the server listens.
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 900}
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          # /readyz fails on a full disk, when games still need their values and an operator needs to delete a job.
          readinessProbe: {httpGet: {path: /healthz, port: http}}
          resources:
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: keys, mountPath: /etc/tenbin, readOnly: true}
      volumes: [{name: keys, secret: {secretName: tenbin-keys}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 10Gi}}
