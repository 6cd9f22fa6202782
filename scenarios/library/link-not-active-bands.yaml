description: Just over a fifth of the links are stuck in Initialize
fabric:
  pasted: |
    Switch: 0x0000a00000000010 leaf-1:
       1    1[  ] ==( 4X 106.25 Gbps Initialize/  LinkUp)==>    2    1[  ] "node-1 mlx5_0" ( )
       1    2[  ] ==( 4X 106.25 Gbps Initialize/  LinkUp)==>    3    1[  ] "node-2 mlx5_0" ( )
       1    3[  ] ==( 4X 106.25 Gbps Initialize/  LinkUp)==>    4    1[  ] "node-3 mlx5_0" ( )
       1    4[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    5    1[  ] "node-4 mlx5_0" ( )
       1    5[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    6    1[  ] "node-5 mlx5_0" ( )
       1    6[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    7    1[  ] "node-6 mlx5_0" ( )
       1    7[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    8    1[  ] "node-7 mlx5_0" ( )
       1    8[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    9    1[  ] "node-8 mlx5_0" ( )
       1    9[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   10    1[  ] "node-9 mlx5_0" ( )
       1   10[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   11    1[  ] "node-10 mlx5_0" ( )
       1   11[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   12    1[  ] "node-11 mlx5_0" ( )
       1   12[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   13    1[  ] "node-12 mlx5_0" ( )
       1   13[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   14    1[  ] "node-13 mlx5_0" ( )
       1   14[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>   15    1[  ] "node-14 mlx5_0" ( )
expect:
  findings: {link-not-active: {count: 3, points: 12}}
