description: Logs of a latency of 2.2 us, and of an alltoall at 89% of the modelled 48.8 GB/s
fabric:
  pasted:
    - |
      SW     1  1 0x0000a00000000010 4x NDR - CA     2  1 0x0000a00000000020 ( 'leaf-1' - 'node-1 mlx5_0' )
      SW     1  2 0x0000a00000000010 4x NDR - CA     3  1 0x0000a00000000030 ( 'leaf-1' - 'node-2 mlx5_0' )
      CA     2  1 0x0000a00000000020 4x NDR - SW     1  1 0x0000a00000000010 ( 'node-1 mlx5_0' - 'leaf-1' )
      CA     3  1 0x0000a00000000030 4x NDR - SW     1  2 0x0000a00000000010 ( 'node-2 mlx5_0' - 'leaf-1' )
    - |
      RDMA_Write Latency Test
      local address: LID 0x02 QPN 0x095f
      remote address: LID 0x03 QPN 0x095e
      #bytes  #iterations  t_min[usec]  t_max[usec]  t_typical[usec]  t_avg[usec]
      2       1000         2.11         3.02         2.20             2.21
    - |
      # nThread 1 nGpus 1 minBytes 8589934592 maxBytes 8589934592 step: 2(factor) warmup iters: 5 iters: 20
      # Collective test starting: alltoall_perf
      #  Rank  0 Group  0 Pid 4100 on node-1 device  0 [0x1b] NVIDIA H100 80GB HBM3
      #  Rank  1 Group  0 Pid 4100 on node-2 device  0 [0x1b] NVIDIA H100 80GB HBM3
      8589934592 1073741824 float none -1 99000 86.77 43.38 0 99000 86.77 43.38 0
      # Out of bounds values : 0 OK
expect: # no defect, though each gate lacks its other tests
  gates: {point-to-point: not-assessed, units: not-assessed}
