# Needs the Secret tickwarp-key: see docs/installing.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickwarp
spec:
  replicas: 2
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # Marks the old servers of an update, so that allocation.yaml lets them empty.
  allocationOverflow:
    labels:
      tickwarp-retiring: "true"
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      eviction:
        safe: Never
      # Keep both capacities equal to --max-players.
      counters:
        players:
          count: 0
          capacity: 64
      lists:
        players:
          capacity: 64
      template:
        spec:
          securityContext:
            fsGroup: 10001 # Lets the server read the key, which root owns.
          containers:
            - name: server
              image: tickwarp-server:0.2.0
              # A pod's files end with it, so nothing could resume from an autosave.
              args: [foundry, --max-players=64, --set=server.autosave=0]
              resources:
                requests:
                  cpu: 100m
                  memory: 64Mi
                limits: # None on CPU: throttling would make ticks late.
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: data
                  mountPath: /var/lib/tickwarp
                # Clients remember a key for each host and port, and pods reuse ports.
                - name: key
                  mountPath: /var/lib/tickwarp/server.key
                  subPath: server.key
                  readOnly: true
          volumes:
            - name: data
              emptyDir: {}
            - name: key
              secret:
                secretName: tickwarp-key
                defaultMode: 288 # 0440
                items: # So that a Secret without this entry stops the pod.
                  - key: server.key
                    path: server.key
