description: One link in five is up, and stuck in Initialize
fabric:
  pasted: |
    Switch: 0x0000a00000000010 leaf-1:
       1    1[  ] ==( 4X 106.25 Gbps Initialize/  LinkUp)==>    2    1[  ] "node-1 mlx5_0" ( )
       1    2[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    3    1[  ] "node-2 mlx5_0" ( )
       1    3[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    4    1[  ] "node-3 mlx5_0" ( )
       1    4[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    5    1[  ] "node-4 mlx5_0" ( )
       1    5[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    6    1[  ] "node-5 mlx5_0" ( )
expect:
  findings: {link-not-active: {count: 1, severity: high, points: 3}}
