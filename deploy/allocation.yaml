# Finds a seat: in a game that has room, or else on an empty server. Use `kubectl create`.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - gameServerState: Allocated
      matchLabels:
        agones.dev/fleet: tickwarp
      matchExpressions:
        - {key: tickwarp-retiring, operator: DoesNotExist}
      counters:
        players:
          minAvailable: 4 # Leaves room for those who were sent here and have yet to join.
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: tickwarp
