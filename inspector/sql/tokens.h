/* SQL cut into words, as far as is needed to look for mistakes in it. */
#pragma once

#include "models/base/words.h"

/* A new array of interned tokens, without the comments. A quote or comment that is not closed
 * leaves its opening as a token. If `ends` is given, it gets the offset behind each, as an int. */
GPtrArray *tokens_of(const char *sql, GArray *ends);

/* "" outside the array. */
static inline const char *token_at(const GPtrArray *tokens, unsigned index)
{
    return index < tokens->len ? tokens->pdata[index] : "";
}

/* Whether the token is one of these, in any case. */
#define IS(token, ...) (words_index(token, (const char *const[]){__VA_ARGS__, NULL}) >= 0)
