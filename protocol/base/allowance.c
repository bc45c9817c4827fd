#include "allowance.h"
#include "array.h"

static _Thread_local kiln_allowance *in_force;

kiln_allowance *kiln_allowance_impose(kiln_allowance *allowance)
{
    kiln_allowance *before = in_force;
    in_force = allowance;
    return before;
}

size_t kiln_allowance_grow(size_t held, size_t least, size_t most)
{
    kiln_allowance *allowance = in_force;
    if (!allowance)
        return most;
    /* No block outgrows the whole allowance, or one that is kept could creep up over many pieces of work. */
    const size_t others = allowance->spent - KILN_MIN(allowance->spent, held);
    const size_t granted = KILN_MIN(most, allowance->bytes - KILN_MIN(allowance->bytes, others));
    if (granted < least) {
        allowance->wanted = allowance->wanted ? allowance->wanted : others + least;
        return 0;
    }
    allowance->spent += granted - held;
    return granted;
}

bool kiln_allowance_take(size_t bytes)
{
    return kiln_allowance_grow(0, bytes, bytes) == bytes;
}
