description: A cable joins two ports of one switch
fabric:
  pasted: |
    SW     1  1 0x0000a00000000010 4x NDR - CA     2  1 0x0000a00000000020 ( 'leaf-1' - 'node-1 mlx5_0' )
    SW     1  2 0x0000a00000000010 4x NDR - CA     3  1 0x0000a00000000030 ( 'leaf-1' - 'node-2 mlx5_0' )
    SW     1  3 0x0000a00000000010 4x NDR - SW     1  4 0x0000a00000000010 ( 'leaf-1' - 'leaf-1' )
    SW     1  4 0x0000a00000000010 4x NDR - SW     1  3 0x0000a00000000010 ( 'leaf-1' - 'leaf-1' )
    CA     2  1 0x0000a00000000020 4x NDR - SW     1  1 0x0000a00000000010 ( 'node-1 mlx5_0' - 'leaf-1' )
    CA     3  1 0x0000a00000000030 4x NDR - SW     1  2 0x0000a00000000010 ( 'node-2 mlx5_0' - 'leaf-1' )
expect:
  findings: {loopback-cable: {count: 1, severity: medium, points: 2}}
