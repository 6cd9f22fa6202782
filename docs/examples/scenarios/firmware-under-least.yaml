description: One switch and one adapter are one build short
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: firmware-version, devices: [spine-01], version: 31.2012.1023}
  - {kind: firmware-version, devices: [gpu-002 mlx5_3], version: 28.39.1001, at: 2d}
expect:
  findings:
    old-firmware: {ports: [spine-01, gpu-002 mlx5_3], severity: medium, says: the least is 28.39.1002}
    firmware-drift: 1
    adapter-firmware-drift: 1
  at:
    1d: {findings: {old-firmware: {count: 1, points: 2}, firmware-drift: 1}}
  ports: planted
