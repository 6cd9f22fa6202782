description: NVLinks, clocks and collectives that are just inside their limits
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 1h
faults:
  - {kind: nvlink-slow, loss: 0.015} # 98.5% of the other GPUs' rate
  - {kind: noisy-clock, ns: 320} # with the servo's answer to it, about 800 ns
  - {kind: poor-oscillator, ppb: 0.3} # 1,080 ns in an hour
  - {kind: slow-gpu, seconds: 0.0014} # 94% of an all-gather of 22 ms, and 92.5% with those NVLinks
expect:
  gates: {nvlink: pass, timing: pass, units: pass}
