description: An adapter is slow for minutes in the middle of the loop, and pauses its switch for 4.5% of it
fabric: {preset: h100-roce, nodes: 3, unit_nodes: 3, spines: 1}
duration: 1h
faults:
  - {kind: slow-drain, at: 27h31m, until: 27h32m50s} # the loop starts at 27h21m
expect:
  gates: {point-to-point: pass, units: pass}
