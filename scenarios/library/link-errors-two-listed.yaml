description: ibqueryerrors lists two bad ports of one switch, and neither excuses the other
fabric: {preset: v100-edr, nodes: 3, unit_nodes: 4}
seed: 245622
duration: 1d
untidy: [virtual-adapters, partial-design]
evidence: [ibnetdiscover, ibqueryerrors, opensm, mlxlink]
faults:
  - {kind: bad-packets, ports: [leaf-su01-r1 port 21], per_hour: 8958}
  - {kind: bad-packets, ports: [leaf-su01-r1 port 22], per_hour: 8809}
expect:
  ports: planted
