description: One drop in the last hours of the soak fails it
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h # then two idle hours, so the soak runs from 3h to 27h
faults:
  - {kind: dark, tier: host, at: 21h, until: 21h1m}
expect:
  gates: {physical: fail}
