/* Evidence as a folder of files in other tools' formats. A function that takes `error` sets it when
 * it returns false or NULL. */
#pragma once

#include "models/evidence/evidence.h"

/* The sheet of the cables that are there. A folder's reader must not take it for their design. */
#define AS_FOUND_SHEET "cabling-as-found.csv"

/* In the first line of each drawing, by which a folder's reader knows to pass over it. */
#define DRAWING_MARK "A fabric as ibtwin drew it"

/* No file takes its place until all are written, so that a full disk or a refusal leaves no folder
 * that is part new and part old. */
typedef struct Export Export;

/* Makes the folder if need be. Without `force`, a file there that no export wrote, or that has been
 * edited since, is an error when it comes to be added. Free it with export_free. */
Export *export_open(const char *folder, bool force, GError **error);
void export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, export_free)

/* A file that would be empty is not written. */
bool export_add(Export *export, const char *name, const GString *contents, GError **error);
bool export_add_evidence(Export *export, const Evidence *evidence, GError **error);

/* Records that a file is not written, and why. */
void export_leave_out(Export *export, const char *name, const char *reason);

/* Interned sentences, one for each such file. Borrowed. */
const GPtrArray *export_omissions(const Export *export);

/* Appends each file's path, interned, to `written`. */
bool export_publish(Export *export, GPtrArray *written, GError **error);
