# Keeps two empty servers beside those in use.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickwarp
spec:
  fleetName: tickwarp
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 50
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
