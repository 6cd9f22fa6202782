description: Without QoS, a flow among three senders gets a quarter of the link
fabric: {preset: h100-ndr, nodes: 1, unit_nodes: 1, spines: 1}
duration: 1h
faults:
  - {kind: dark, tier: host} # of 7 adapters, 4 have other parts in the test
  - {kind: no-qos}
expect:
  gates: {congestion: fail}
