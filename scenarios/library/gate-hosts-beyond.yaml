description: An adapter, NVLinks and a clock that are just outside their limits
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h
faults:
  - {kind: slow-pcie, loss: 0.018} # headers take 2% of the link, so this leaves 96%
  - {kind: nvlink-slow, loss: 0.03} # 97% of the other GPUs' rate
  - {kind: noisy-clock, ns: 650} # with the servo's answer to it, about 1,500 ns
expect:
  gates: {point-to-point: fail, nvlink: fail, timing: fail}
