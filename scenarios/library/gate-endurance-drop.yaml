description: A link drops 22 minutes into the endurance loop
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h # the loop runs from 27h11m to 27h41m
faults:
  - {kind: dark, tier: host, at: 27h33m, until: 27h34m}
expect:
  gates: {physical: pass, units: fail}
