description: A link drops a quarter of an hour after the last test, and so fails none
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h # the soak ends at 27h, and the endurance loop runs from 27h11m to 27h41m
faults:
  - {kind: dark, tier: host, at: 27h56m, until: 27h57m}
expect:
  gates: {physical: pass, units: pass}
