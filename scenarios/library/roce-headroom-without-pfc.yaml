description: Too little headroom is found where PFC is off too
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 12, spines: 2}
seed: 1
duration: 1d
faults:
  - {kind: pfc-off}
  - {kind: small-headroom, ports: [spine-02 port 12], bytes: 11382}
expect:
  ports: planted
