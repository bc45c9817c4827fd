/* draco.h: Draco's C++ decoder, for C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kiln_draco kiln_draco;

/* NULL if the bytes are not a whole Draco mesh. */
kiln_draco *kiln_draco_decode(const void *bytes, size_t size);
void kiln_draco_destroy(kiln_draco *draco);

uint32_t kiln_draco_vertex_count(const kiln_draco *draco);
size_t kiln_draco_index_count(const kiln_draco *draco);
void kiln_draco_copy_indices(const kiln_draco *draco, uint32_t *out);
/* The numbers as they are stored, not normalised. False if there is no such attribute. */
bool kiln_draco_copy_attribute(kiln_draco *draco, uint32_t id, uint32_t components, float *out);

#ifdef __cplusplus
}
#endif
