# Servers and workers on your own PostgreSQL and NATS. It needs the secrets tenbin-keys and tenbin-urls; see
# docs/deployment.md.
apiVersion: v1
kind: Service
metadata:
  name: tenbin
spec:
  selector: {app: tenbin}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenbin
spec:
  replicas: 2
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
          envFrom: [{secretRef: {name: tenbin-urls}}]
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          # /readyz fails on every server at once when NATS is down, and games would lose their values with it.
          readinessProbe: {httpGet: {path: /healthz, port: http}}
          resources:
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: keys, mountPath: /etc/tenbin, readOnly: true}]
      volumes: [{name: keys, secret: {secretName: tenbin-keys}}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenbin-worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: tenbin-worker}
  template:
    metadata:
      labels: {app: tenbin-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add variables named TENBIN_*
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: registry.example.com/tenbin:1.1.0
          args: [worker]
          envFrom: [{secretRef: {name: tenbin-urls}}]
          resources:
            limits: {cpu: "4", memory: 1280Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
