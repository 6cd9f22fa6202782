description: A host whose links are all down still needs a licence
fabric: {preset: h100-roce, nodes: 2, unit_nodes: 6}
seed: 1
duration: 1d
untidy: [service-hosts, as-built-design]
faults:
  - {kind: missing-switch}
  - {kind: licence-too-small, short_by: 1}
expect:
  ports: planted
