// The operating system's files and folders.
#pragma once

#include "base/buffer.h"

// Appends the file's bytes.
bool os_read_file(const char *path, Buffer *contents, Error *error);
bool os_write_file(const char *path, const void *bytes, size_t size, Error *error);
bool os_file_exists(const char *path);
// Appends the real path of the folder above the one that holds this code's binary: the one with bin/ and
// lib/.
bool os_install_folder(Buffer *path, Error *error);
