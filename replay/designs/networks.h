/* Which network each row of a cabling sheet is of, and so which fabric the sheet plans. */
#pragma once

#include "replay/designs/columns.h"

/* InfiniBand, unless the rows say that they are Ethernet and none says otherwise. */
LinkProtocol sheet_protocol(const Table *table, const SheetColumns *columns);

/* Whether no row says which protocol it is of. */
bool sheet_is_silent(const Table *table, const SheetColumns *columns);

/* By row of the table: whether it is of another network than that fabric. Free it with g_free. */
bool *sheet_other_networks(const Table *table, const SheetColumns *columns, LinkProtocol protocol);
