description: A dark link is found from its host, with other names in the design and its leaf not collected
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 4}
seed: 1
duration: 1d
untidy: [renamed-design]
faults:
  - {kind: dark, ports: [leaf-su01-r1 port 1]}
  - {kind: mute-switch, switches: [leaf-su01-r1]}
expect:
  ports: planted
