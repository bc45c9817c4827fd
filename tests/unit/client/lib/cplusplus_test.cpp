// The public headers are strict C++11, and libkiln's functions link from it.
#include <kiln/assets.h>
#include <kiln/image.h>
#include <kiln/kiln.h>

#include <string>

int main()
{
    static_assert(KILN_DAEMON.id == 0, "the macro works in C++");
    return std::string(kiln_version()) == KILN_VERSION && isnan(KILN_NO_TIME) ? 0 : 1;
}
