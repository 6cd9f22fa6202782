description: Adapters that were too busy to give their names are known by their places in a renamed design
fabric: {preset: a100-hdr, nodes: 6, unit_nodes: 12, manager_slot: true}
seed: 717048
duration: 1d
untidy: [adapter-numbering, busy-replies, renamed-design]
evidence: [iblinkinfo]
expect:
  findings: {}
