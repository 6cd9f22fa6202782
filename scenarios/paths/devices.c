#include "scenarios/paths/devices.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/ethernet/commands.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t append_block(struct archive *archive G_GNUC_UNUSED, void *packed,
                               const void *block, size_t size)
{
    g_string_append_len(packed, block, (gssize)size);
    return (la_ssize_t)size;
}

static bool pack_file(struct archive *archive, const HandedFile *file)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(file->bytes, &size);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    bool packed = archive_write_header(archive, entry) == ARCHIVE_OK &&
                  archive_write_data(archive, data, size) == (la_ssize_t)size;
    archive_entry_free(entry);
    return packed;
}

static bool pack(const GArray *files, GString *tar, GError **error)
{
    struct archive *archive = archive_write_new();
    bool packed = archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
                  archive_write_open(archive, tar, NULL, append_block, NULL) == ARCHIVE_OK;
    FOR_EACH (const HandedFile, file, files)
        packed = packed && pack_file(archive, file);
    packed = (packed && archive_write_close(archive) == ARCHIVE_OK) ||
             error_set(error, "cannot pack the devices' files: %s", archive_error_string(archive));
    archive_write_free(archive);
    return packed;
}

static void add_device(const Snapshot *snapshot, const ShownDevice *device, GArray *files)
{
    for (const ShowCommand *command = SHOW_COMMANDS[shown_system(snapshot->topology, device)];
         command->file; command++) {
        GString *output = g_string_new(NULL);
        command->write(snapshot, device, output);
        handed_files_add(files, words_intern("%s/%s", device->name, command->file), output);
    }
}

bool devices_hand_over(const Handover *handover, GError **error)
{
    bool by_kit = handover->path.kind == PATH_KIT;
    g_autoptr(GArray) files = by_kit ? handed_files_new() : g_array_ref(handover->files);
    g_auto(ShownDevices) shown = shown_collected_devices(handover->collected);
    FOR_EACH (const ShownDevice, device, shown.devices)
        add_device(handover->collected, device, files);
    g_autoptr(GString) tar = g_string_new(NULL);
    if (by_kit && !pack(files, tar, error))
        return false;
    handed_files_add(handover->files, KIT_ARCHIVE, g_steal_pointer(&tar));
    return true;
}
