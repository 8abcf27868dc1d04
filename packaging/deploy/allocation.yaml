# Reserves a seat: in a game that has room, or else on an empty server. Use `kubectl create`.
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
          minAvailable: 1
    - gameServerState: Ready
      matchLabels:
        agones.dev/fleet: tickwarp
  # The server holds the seat until a player joins, or for a minute. For a party, raise this amount
  # and minAvailable to its size.
  counters:
    players:
      action: Increment
      amount: 1
