description: Three leaves hang on one spine
fabric:
  pasted: |
    SW     1  1 0x0000a00000000010 4x NDR - CA     2  1 0x0000a00000000020 ( 'leaf-1' - 'node-1 mlx5_0' )
    SW     1  2 0x0000a00000000010 4x NDR - CA     3  1 0x0000a00000000030 ( 'leaf-1' - 'node-2 mlx5_0' )
    SW     1  3 0x0000a00000000010 4x NDR - SW    10  1 0x0000a000000000a0 ( 'leaf-1' - 'spine-1' )
    SW     4  1 0x0000a00000000040 4x NDR - CA     5  1 0x0000a00000000050 ( 'leaf-2' - 'node-3 mlx5_0' )
    SW     4  2 0x0000a00000000040 4x NDR - CA     6  1 0x0000a00000000060 ( 'leaf-2' - 'node-4 mlx5_0' )
    SW     4  3 0x0000a00000000040 4x NDR - SW    10  2 0x0000a000000000a0 ( 'leaf-2' - 'spine-1' )
    SW     7  1 0x0000a00000000070 4x NDR - CA     8  1 0x0000a00000000080 ( 'leaf-3' - 'node-5 mlx5_0' )
    SW     7  2 0x0000a00000000070 4x NDR - CA     9  1 0x0000a00000000090 ( 'leaf-3' - 'node-6 mlx5_0' )
    SW     7  3 0x0000a00000000070 4x NDR - SW    10  3 0x0000a000000000a0 ( 'leaf-3' - 'spine-1' )
    SW    10  1 0x0000a000000000a0 4x NDR - SW     1  3 0x0000a00000000010 ( 'spine-1' - 'leaf-1' )
    SW    10  2 0x0000a000000000a0 4x NDR - SW     4  3 0x0000a00000000040 ( 'spine-1' - 'leaf-2' )
    SW    10  3 0x0000a000000000a0 4x NDR - SW     7  3 0x0000a00000000070 ( 'spine-1' - 'leaf-3' )
    CA     2  1 0x0000a00000000020 4x NDR - SW     1  1 0x0000a00000000010 ( 'node-1 mlx5_0' - 'leaf-1' )
    CA     3  1 0x0000a00000000030 4x NDR - SW     1  2 0x0000a00000000010 ( 'node-2 mlx5_0' - 'leaf-1' )
    CA     5  1 0x0000a00000000050 4x NDR - SW     4  1 0x0000a00000000040 ( 'node-3 mlx5_0' - 'leaf-2' )
    CA     6  1 0x0000a00000000060 4x NDR - SW     4  2 0x0000a00000000040 ( 'node-4 mlx5_0' - 'leaf-2' )
    CA     8  1 0x0000a00000000080 4x NDR - SW     7  1 0x0000a00000000070 ( 'node-5 mlx5_0' - 'leaf-3' )
    CA     9  1 0x0000a00000000090 4x NDR - SW     7  2 0x0000a00000000070 ( 'node-6 mlx5_0' - 'leaf-3' )
expect:
  findings:
    single-point-of-failure: {count: 1, severity: medium, points: 2}
    oversubscribed: 1
