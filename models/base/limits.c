#include "models/base/limits.h"

#include "models/base/error.h"
#include "models/base/words.h"

bool fabric_size_is_allowed(uint32_t nodes, uint32_t ports, const char *path, unsigned line,
                            GError **error)
{
    return (nodes <= MOST_FABRIC_NODES && ports <= MOST_FABRIC_PORTS) ||
           error_at(error, path, line, "the fabric is past the limit of %s",
                    nodes > MOST_FABRIC_NODES ? words_count(MOST_FABRIC_NODES, "device")
                                              : words_count(MOST_FABRIC_PORTS, "port"));
}
