/* Commands for a CheckHint that several checks share. */
#pragma once

#define SHOW_LINK "iblinkinfo -l | grep -E '^{switch} \"[^\"]*\" +[0-9]+ +{switch_port}\\['"
#define SHOW_PORT_ROW                                                                              \
    "sed -n '/^START_PORTS$/,/^END_/p' evidence/fabric.db_csv | grep -e Node -e "                  \
    "'^{switch},[^,]*,{switch_port},'"
#define SHOW_LINK_ROW                                                                              \
    "sed -n '/^START_LINKS$/,/^END_/p' evidence/fabric.db_csv | grep -E "                          \
    "'{switch},{switch_port}(,|$)'"
