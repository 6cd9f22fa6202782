description: One long perftest run sinks by 10.5%, and another by 9.5%
fabric:
  pasted:
    - |
      SW     1  1 0x0000a00000000010 4x NDR - CA     2  1 0x0000a00000000020 ( 'leaf-1' - 'node-1 mlx5_0' )
      SW     1  2 0x0000a00000000010 4x NDR - CA     3  1 0x0000a00000000030 ( 'leaf-1' - 'node-2 mlx5_0' )
      SW     1  3 0x0000a00000000010 4x NDR - CA     4  1 0x0000a00000000040 ( 'leaf-1' - 'node-3 mlx5_0' )
      SW     1  4 0x0000a00000000010 4x NDR - CA     5  1 0x0000a00000000050 ( 'leaf-1' - 'node-4 mlx5_0' )
      CA     2  1 0x0000a00000000020 4x NDR - SW     1  1 0x0000a00000000010 ( 'node-1 mlx5_0' - 'leaf-1' )
      CA     3  1 0x0000a00000000030 4x NDR - SW     1  2 0x0000a00000000010 ( 'node-2 mlx5_0' - 'leaf-1' )
      CA     4  1 0x0000a00000000040 4x NDR - SW     1  3 0x0000a00000000010 ( 'node-3 mlx5_0' - 'leaf-1' )
      CA     5  1 0x0000a00000000050 4x NDR - SW     1  4 0x0000a00000000010 ( 'node-4 mlx5_0' - 'leaf-1' )
    - |
      RDMA_Write BW Test
       Link type       : IB
       local address: LID 0x02 QPN 0x0040 PSN 0x11aa22
       remote address: LID 0x03 QPN 0x0050 PSN 0x33bb44
       #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]
       65536      400000           0.00               390.00             0.743866
       65536      400000           0.00               349.05             0.665760
    - |
      RDMA_Write BW Test
       Link type       : IB
       local address: LID 0x04 QPN 0x0040 PSN 0x11aa22
       remote address: LID 0x05 QPN 0x0050 PSN 0x33bb44
       #bytes     #iterations    BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]
       65536      400000           0.00               390.00             0.743866
       65536      400000           0.00               352.95             0.673199
expect:
  findings: {tool-alarm: {count: 1, severity: medium, points: 3}}
