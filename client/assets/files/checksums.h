/* checksums.h: the CRCs in a zip's directory, which PhysicsFS neither checks nor gives out. */
#pragma once

#include "file.h"
#include "source.h"

typedef KILN_ARRAY(uint32_t) kiln_checksum_array;

/* Appends a uint32_t for each entry. An archive with no such directory, as a Quake pak is, gives none. */
void kiln_checksums_read(const kiln_source *source, kiln_checksum_array *checksums);
/* Whether the file has the CRC of any entry, or there are none. Damage passes once in 2^32 / entries. */
bool kiln_checksums_match(const kiln_checksum_array *checksums, kiln_file file);
