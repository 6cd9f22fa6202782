description: One device in five has no LID
fabric:
  pasted: |
    SW     1  1 0x0000a00000000010 4x NDR - CA     0  1 0x0000a00000000020 ( 'leaf-1' - 'node-1 mlx5_0' )
    SW     1  2 0x0000a00000000010 4x NDR - CA     3  1 0x0000a00000000030 ( 'leaf-1' - 'node-2 mlx5_0' )
    SW     1  3 0x0000a00000000010 4x NDR - CA     4  1 0x0000a00000000040 ( 'leaf-1' - 'node-3 mlx5_0' )
    SW     1  4 0x0000a00000000010 4x NDR - CA     5  1 0x0000a00000000050 ( 'leaf-1' - 'node-4 mlx5_0' )
    CA     0  1 0x0000a00000000020 4x NDR - SW     1  1 0x0000a00000000010 ( 'node-1 mlx5_0' - 'leaf-1' )
    CA     3  1 0x0000a00000000030 4x NDR - SW     1  2 0x0000a00000000010 ( 'node-2 mlx5_0' - 'leaf-1' )
    CA     4  1 0x0000a00000000040 4x NDR - SW     1  3 0x0000a00000000010 ( 'node-3 mlx5_0' - 'leaf-1' )
    CA     5  1 0x0000a00000000050 4x NDR - SW     1  4 0x0000a00000000010 ( 'node-4 mlx5_0' - 'leaf-1' )
expect:
  findings: {no-lid: {count: 1, severity: high, points: 4}}
